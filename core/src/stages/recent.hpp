#pragma once

#include <algorithm>

#include "stages/stage.hpp"

namespace polycirc::detail {

/// Steps a state that is an i32 count and then the last `frames` inputs, oldest first. It returns
/// those if an output is due, and otherwise nothing.
inline Row keep_recent(Signals& signals, std::uint32_t frames, std::uint32_t window,
                       std::uint32_t hop) {
  const Row input = signals.codes;
  const std::span recent(signals.state + 4, frames * input.size());
  std::ranges::copy(input, std::ranges::copy(recent.subspan(input.size()), recent.begin()).out);
  std::int32_t& count = *reinterpret_cast<std::int32_t*>(signals.state);
  if (++count < static_cast<std::int32_t>(window)) return {};
  count -= static_cast<std::int32_t>(hop);
  return recent;
}

}  // namespace polycirc::detail
