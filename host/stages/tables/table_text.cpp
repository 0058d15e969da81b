#include "tables.hpp"

#include <fmt/ranges.h>

namespace polycirc::hw {

/// Halving the table pin by pin synthesises several times faster than indexing it.
void add_table_function(unsigned pins, text::Lines& body) {
  body.add("  function automatic table{}(input [{}:0] entries, input [{}:0] address);", pins,
           (1U << pins) - 1, pins - 1);
  body.add("    reg [{}:0] left;\n    begin\n      left = entries;", (1U << pins) - 1);
  for (unsigned k = pins; k-- > 0;) {
    body.add("      left[{0}:0] = address[{1}] ? left[{2}:{3}] : left[{0}:0];", (1U << k) - 1, k,
             (2U << k) - 1, 1U << k);
  }
  body.add("      table{} = left[0];\n    end\n  endfunction\n", pins);
}

std::string vote(const Table& table) {
  if (table.pins.empty()) return fmt::format("1'b{}", table.truth_table);
  std::vector<std::string> pins;
  for (std::size_t k = table.pins.size(); k-- > 0;) {
    pins.push_back(fmt::format("bits_i[{}]", table.pins[k]));
  }
  const unsigned entries = 1U << pins.size();
  return fmt::format("table{}({}'h{:0{}x}, {{{}}})", pins.size(), entries, table.truth_table,
                     (entries + 3) / 4, fmt::join(pins, ", "));
}

}  // namespace polycirc::hw
