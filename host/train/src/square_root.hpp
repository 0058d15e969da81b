#pragma once

#include <bit>
#include <cstdint>

namespace polycirc::host {

/// Rounded down.
inline std::int64_t square_root(std::int64_t square) {
  if (square <= 0) return 0;
  std::int64_t root = std::int64_t{1}
                      << (std::bit_width(static_cast<std::uint64_t>(square)) + 1) / 2;
  for (std::int64_t next = (root + square / root) / 2; next < root;
       next = (root + square / root) / 2)
    root = next;
  return root;
}

}  // namespace polycirc::host
