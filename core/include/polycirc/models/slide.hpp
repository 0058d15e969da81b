#pragma once

#include <algorithm>
#include <cstdint>

#include "polycirc/stages/built_in.hpp"

namespace polycirc {

/// How a network's tables slide. Its input bits are then planes, each a line after another, and
/// every table is applied at a block of positions: with all its pins moved right by less than
/// `columns`, and down by less than `rows`. It gives a vote at each.
struct Slide {
  static constexpr unsigned max_side = 8;
  static constexpr std::uint32_t max_plane_side = 0xFFFF;

  /// Of a plane. They are zero if the tables stay where they are.
  std::uint16_t width = 0;
  std::uint16_t height = 0;
  std::uint8_t columns = 1;
  std::uint8_t rows = 1;

  [[nodiscard]] constexpr bool slides() const {
    return detail::built_in("sliding_tables") && width != 0;
  }
  [[nodiscard]] constexpr std::uint32_t plane_bits() const { return std::uint32_t{width} * height; }
  [[nodiscard]] constexpr unsigned positions() const {
    return detail::built_in("sliding_tables") ? unsigned{columns} * rows : 1;
  }
  /// As `--slide` gives it: zero for tables that stay where they are.
  [[nodiscard]] constexpr unsigned side() const { return slides() ? std::max(columns, rows) : 0U; }
  /// What a position adds to every pin.
  [[nodiscard]] constexpr std::uint32_t offset(unsigned position) const {
    return position / columns * width + position % columns;
  }
  /// Whether a pin on this bit stays within its plane.
  [[nodiscard]] constexpr bool has_room_at(std::uint32_t bit) const {
    return bit % width + columns <= width && bit / width % height + rows <= height;
  }
  /// The positions as the bits of a word, with a byte for each column.
  [[nodiscard]] constexpr std::uint64_t block_mask() const {
    return (std::uint64_t{0x0101010101010101} >> (64 - 8 * columns)) * ((1U << rows) - 1);
  }

  friend constexpr bool operator==(const Slide&, const Slide&) = default;
};

}  // namespace polycirc
