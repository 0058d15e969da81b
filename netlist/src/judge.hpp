#pragma once

#include <functional>

#include "polycirc/netlist/fit.hpp"
#include "sliced_traces.hpp"

namespace polycirc::netlist {

/// A bus that is a number, among the wires of some buses.
struct Field {
  std::size_t first = 0;
  unsigned width = 0;
  bool is_signed = false;

  /// What a bit adds to the number.
  [[nodiscard]] std::int64_t weight(unsigned bit) const {
    return (is_signed && bit + 1 == width ? -1 : 1) * (std::int64_t{1} << bit);
  }
  /// From `bit_at(wire)`, which may be a fraction.
  [[nodiscard]] double read(const auto& bit_at) const {
    double value = 0;
    for (unsigned bit = 0; bit < width; ++bit)
      value += static_cast<double>(weight(bit)) * static_cast<double>(bit_at(first + bit));
    return value;
  }
  [[nodiscard]] double of(const Bits& bits) const {
    return read([&](std::size_t wire) { return bits[wire]; });
  }
  /// Writes the nearest value that fits.
  void write(double value, Bits& bits) const;
};

/// Those of the numbers that are among these buses.
std::vector<Field> fields_of(std::span<const Bus> buses, std::span<const Number> numbers);
/// For each of so many wires, whether it is in none of the fields.
std::vector<bool> plain_wires(std::size_t wires, std::span<const Field> fields);

/// Scores the values of a circuit's first inputs, as bits.
class Judge {
 public:
  struct Verdict {
    Score learnt;
    Score held_out;

    [[nodiscard]] Score total() const {
      return {learnt.rows + held_out.rows, learnt.right + held_out.right,
              learnt.error + held_out.error};
    }
  };

  /// The circuit and the examples must outlive it.
  Judge(const Clocked& circuit, std::size_t parameter_buses, const Traces& examples,
        std::span<const Number> numbers);

  /// `is_held_out` has a place for each row, or is empty.
  [[nodiscard]] Verdict operator()(const Bits& values, const std::vector<bool>& is_held_out) const;
  /// About the gates that one verdict runs.
  [[nodiscard]] double work() const;

 private:
  const Clocked& circuit_;
  const Traces& examples_;
  SlicedTraces sliced_;
  std::vector<Field> numbers_;
  std::vector<bool> is_plain_;
};

/// Makes one move after another while that lowers the error, and pairs of moves when no single one
/// does. A move flips a bit, or adds a power of two to a number or takes one away.
/// `doubtful_first` has the bits in the order in which to try them.
Bits polish(Bits values, std::span<const std::size_t> doubtful_first,
            std::span<const Field> numbers, const std::function<double(const Bits&)>& error_of,
            std::size_t most_trials);

}  // namespace polycirc::netlist
