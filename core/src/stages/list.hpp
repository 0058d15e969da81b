#pragma once

// Every kind of stage, in the order in which a row meets them, with the tag of the section that
// says that a model has it. docs/architecture.md says how to add one.
// clang-format off
#define POLYCIRC_STAGES(STAGE)  \
  POLYCIRC_SIGNAL_STAGES(STAGE) \
  STAGE(encoder, "ENCO")        \
  STAGE(tables, "WIRE")         \
  POLYCIRC_HEADS(STAGE)
// clang-format on

// Firmware for rows does without these, and their flash.
#ifdef POLYCIRC_ROWS_ONLY
#define POLYCIRC_SIGNAL_STAGES(STAGE)
#else
#define POLYCIRC_SIGNAL_STAGES(STAGE) STAGE(front_end, "FRNT")
#endif

// And so does firmware for a model that has no head.
#ifdef POLYCIRC_NO_HEADS
#define POLYCIRC_HEADS(STAGE)
#else
// clang-format off
#define POLYCIRC_HEADS(STAGE)  \
  STAGE(decision, "DECI")      \
  STAGE(probabilities, "PROB") \
  STAGE(alarm, "ALRM")         \
  STAGE(number, "NUMB")
// clang-format on
#endif
