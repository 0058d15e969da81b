#pragma once

#include "polycirc/random.hpp"

namespace polycirc::host {

/// From `least` to `most`, which is no less.
inline int from_to(std::int64_t least, std::int64_t most, Random& random) {
  return static_cast<int>(least + random.below(static_cast<std::uint32_t>(most - least + 1)));
}

inline int either_way(int most, Random& random) {
  return from_to(-most, most, random);
}

inline bool once_in(std::uint32_t times, Random& random) {
  return random.below(times) == 0;
}

/// There has to be at least one.
template <class Things>
const auto& one_of(const Things& things, Random& random) {
  return things[random.below(static_cast<std::uint32_t>(things.size()))];
}

}  // namespace polycirc::host
