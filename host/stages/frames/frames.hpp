#pragma once

#include "polycirc/signal/frames.hpp"
#include "stages/engine_source.hpp"

namespace polycirc::host {

/// Its low `bits`, in the opposite order.
constexpr std::uint32_t reversed(std::uint32_t number, unsigned bits) {
  std::uint32_t result = 0;
  for (unsigned bit = 0; bit < bits; ++bit) result = result << 1 | (number >> bit & 1);
  return result;
}

/// Frames that are only being planned have no scales and no edges.
void write_engine_frames(EngineSource& source, const Frames& frames, bool is_gated);

}  // namespace polycirc::host
