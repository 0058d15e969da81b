#pragma once

#include <algorithm>
#include <array>

#include "model/bill.hpp"

// bench/fit_prices.py writes the two lists, so that the bills of the models that it draws lie a
// little above what the tools make of them. One price may so carry a part of its neighbour's.

namespace polycirc::host {

/// In the order of `Processor`, and of `Fabric`.
using PerProcessor = std::array<double, 3>;
using PerFabric = std::array<double, 4>;

struct Price {
  std::string_view piece;
  PerProcessor flash_bytes = {};
  PerProcessor ram_bytes = {};
  PerProcessor instructions = {};
  PerFabric luts = {};
  /// Cells that hold no LUT of the netlist, but only a flip-flop or a carry.
  PerFabric further_cells = {};
};

constexpr Price in_c(std::string_view piece, PerProcessor flash_bytes = {},
                     PerProcessor ram_bytes = {}, PerProcessor instructions = {}) {
  return {piece, flash_bytes, ram_bytes, instructions};
}

constexpr Price in_logic(std::string_view piece, PerFabric luts = {},
                         PerFabric further_cells = {}) {
  return {.piece = piece, .luts = luts, .further_cells = further_cells};
}

inline constexpr auto price_list = std::to_array<Price>({
#include "code_prices.inc"
#include "logic_prices.inc"
});

struct Piece {
  /// A name that is in neither list does not compile. Add it to one, and fit the prices again.
  consteval Piece(const char* name) {  // NOLINT(google-explicit-constructor)
    while (price_list.at(index).piece != name) ++index;
  }

  std::size_t index = 0;
};

/// What is left of `count` after the first `free`.
constexpr std::uint64_t beyond(std::uint64_t count, std::uint64_t free) {
  return count - std::min(count, free);
}

}  // namespace polycirc::host
