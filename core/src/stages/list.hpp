#pragma once

// Every kind of stage, in the order in which a row meets them, with the tag of the section that
// says that a model has it. docs/architecture.md says how to add one.
// clang-format off
#define POLYCIRC_STAGES(STAGE)  \
  POLYCIRC_SIGNAL_STAGES(STAGE) \
  STAGE(encoder, "ENCO")        \
  STAGE(tables, "WIRE")
// clang-format on

// Firmware for rows does without these, and their flash.
#ifdef POLYCIRC_ROWS_ONLY
#define POLYCIRC_SIGNAL_STAGES(STAGE)
#else
#define POLYCIRC_SIGNAL_STAGES(STAGE) STAGE(front_end, "FRNT")
#endif
