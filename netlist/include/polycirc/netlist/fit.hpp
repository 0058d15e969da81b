#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "polycirc/netlist/clocked.hpp"

// Finding a circuit's parameters from all its examples at once.

namespace polycirc::netlist {

/// A parameter or an output of up to 32 bits, for which being near counts.
struct Number {
  std::string bus;
  /// In two's complement.
  bool is_signed = false;
};

struct Score {
  std::size_t rows = 0;
  /// Those in which every output is.
  std::size_t right = 0;
  /// Over all the rows: 1 for each wrong bit, and for a number its distance from the label.
  double error = 0;

  [[nodiscard]] double accuracy() const {
    return static_cast<double>(right) / static_cast<double>(rows);
  }
};

/// Of a circuit that has no parameters left. Numbers that are not its outputs are passed over.
[[nodiscard]] Score score(const Clocked& circuit, const Traces& examples,
                          std::span<const Number> numbers = {});
/// Of the best answer that takes no notice of the inputs.
[[nodiscard]] Score score_by_chance(std::span<const Bus> outputs, const Traces& examples,
                                    std::span<const Number> numbers = {});

struct AdamOptions {
  std::uint64_t seed = 1;
  /// Passes over the examples in each start, and the most starts. By default they are sized so that
  /// a large circuit takes about half a minute.
  std::optional<std::uint64_t> epochs = {};
  std::optional<unsigned> starts = {};
  /// The share of the rows that only choose among the starts. By default it is a fifth, or none of
  /// fewer than 50.
  std::optional<double> validation_share = {};
  std::vector<Number> numbers = {};
  /// Values for the first start to lie near. If it is empty, that is random too.
  Bits first_values = {};
  /// It is called often, with the part that is done, and may throw to stop the work.
  std::function<void(double)> on_progress = {};
};

struct Fit {
  /// In the circuit's order of buses.
  Bits values;
  /// On all the examples.
  Score score;
  /// Of the start that was chosen, before it learnt from these rows too.
  std::optional<Score> validation;
  std::uint64_t epochs = 0;
  unsigned starts = 0;
};

/// Descends on the circuit as a polynomial over the reals, unrolled in time if it has a state. Then
/// it rounds the parameters to bits, and polishes them by a search among their neighbours.
[[nodiscard]] Fit fit_by_adam(const Clocked& circuit, std::span<const std::string> parameters,
                              const Traces& examples, const AdamOptions& options = {});

}  // namespace polycirc::netlist
