#pragma once

#include <compare>
#include <string>

#include "polycirc/netlist/netlist.hpp"

namespace polycirc::netlist {

/// The table under a `.names` line of BLIF.
struct Cover {
  std::size_t inputs = 0;
  std::size_t rows = 0;
  /// Row after row, with 0, 1 or - for each input.
  std::string patterns;
  /// The output where a row matches. Elsewhere it is the opposite.
  bool value = true;

  [[nodiscard]] bool is_buffer() const { return inputs == 1 && patterns == "1" && value; }
  friend auto operator<=>(const Cover&, const Cover&) = default;
};

/// Its polynomial, as blif.hpp describes.
Netlist compile_cover(const Cover& cover);

}  // namespace polycirc::netlist
