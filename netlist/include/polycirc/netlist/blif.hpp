#pragma once

#include <string>
#include <string_view>

#include "polycirc/netlist/clocked.hpp"

namespace polycirc::netlist {

/// Reads one flat, combinational model in the Berkeley Logic Interchange Format. `file_name` is
/// for messages. Ports named x[0], x[1], ... become a bus.
///
/// A cover of up to 12 inputs becomes its multilinear polynomial, so the derivative by an input
/// is 1 just where flipping that input flips the output. A wider one is taken as written: a
/// product for each row, joined by a + b + ab.
[[nodiscard]] Netlist parse_blif(std::string_view text, std::string_view file_name);

/// The same, but it may have flip-flops on one clock: `.latch`, or Yosys's own cells.
[[nodiscard]] Clocked parse_clocked_blif(std::string_view text, std::string_view file_name);

/// A cover for each gate. Reading it back gives the same polynomials, except that `compare`,
/// `positive` and `max` keep only their functions.
[[nodiscard]] std::string to_blif(const Netlist& netlist);
[[nodiscard]] std::string to_blif(const Clocked& circuit);

}  // namespace polycirc::netlist
