#pragma once

#include "polycirc/stages/pipeline.hpp"

// Every kind of stage, with the tag of the section that gives a model one, and its `Place`.
// docs/architecture.md says how to add a kind.
// clang-format off
#define POLYCIRC_STAGES(STAGE)          \
  STAGE(window, "FRNT", features)       \
  STAGE(front_end, "FRNT", features)    \
  STAGE(gate, "GATE", features)         \
  STAGE(frames, "FRAM", features)       \
  STAGE(lines, "LINE", features)        \
  STAGE(layer, "LAYR", features)        \
  STAGE(pool, "POOL", features)         \
  STAGE(encoder, "ENCO", encoding)      \
  STAGE(planes, "SLID", encoding)       \
  STAGE(plain_tables, "WIRE", tables)   \
  STAGE(wide_tables, "WIDE", tables)    \
  STAGE(sliding_tables, "SLID", tables) \
  STAGE(decision, "DECI", head)         \
  STAGE(alarm, "ALRM", head)            \
  STAGE(number, "NUMB", head)           \
  STAGE(event, "EVNT", head)            \
  STAGE(ranges, "RNGE", check)          \
  STAGE(probabilities, "PROB", last)
// clang-format on

namespace polycirc::detail {

/// Only a program with a kind that makes features takes streams, and has stages with state.
#define POLYCIRC_MAY_STREAM(kind, tag, place) \
  (built_in(#kind) && Place::place == Place::features) ||
// NOLINTNEXTLINE(readability-simplify-boolean-expr): it ends the list
inline constexpr bool built_to_stream = POLYCIRC_STAGES(POLYCIRC_MAY_STREAM) false;

}  // namespace polycirc::detail
