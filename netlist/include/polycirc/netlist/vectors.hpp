#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "polycirc/netlist/netlist.hpp"

// A file of bit vectors has one on each line: every bus in turn, in binary with the highest bit
// first, or in hexadecimal after 0x. Spaces, tabs or commas may come between buses, an underscore
// anywhere, and a comment after #.

namespace polycirc::netlist {

struct Vectors {
  std::vector<Bits> inputs;
  /// One for each row of inputs, or none if the file has no labels.
  std::vector<Bits> labels;
};

/// Either every line goes on with the `labels`, or none does. `file_name` is for messages.
[[nodiscard]] Vectors parse_vectors(std::string_view text, std::string_view file_name,
                                    std::span<const Bus> inputs, std::span<const Bus> labels = {});

/// Rows that are the clocks of a circuit with a state. Without one, they are just rows.
struct Traces {
  Vectors rows;
  /// The rows, rising, at which the state is the initial one again, as it is at row 0.
  std::vector<std::size_t> starts = {};
};

/// As `parse_vectors`. An empty line starts another trace.
[[nodiscard]] Traces parse_traces(std::string_view text, std::string_view file_name,
                                  std::span<const Bus> inputs, std::span<const Bus> labels = {});

/// One line of such a file, in binary, without its line end.
[[nodiscard]] std::string format_vector(const Bits& bits, std::span<const Bus> buses);

inline constexpr std::size_t buses_in_a_message = 40;

/// "p[15:0] x[3:0] enable", safe to print.
[[nodiscard]] std::string format_buses(std::span<const Bus> buses,
                                       std::size_t most_shown = SIZE_MAX);

/// As generated C and the serial protocol have them: wire i is bit i % 8 of byte i / 8.
[[nodiscard]] std::vector<std::uint8_t> pack(const Bits& bits);
/// `bytes` must hold `width` bits.
[[nodiscard]] Bits unpack(std::span<const std::uint8_t> bytes, std::size_t width);

}  // namespace polycirc::netlist
