#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "polycirc/netlist/netlist.hpp"

namespace polycirc::netlist {

/// How a learner takes in the change that R gives, an example at a time.
enum class Rule : std::uint8_t {
  /// R over Z2, added to the parameters with XOR.
  ascent,
  /// R over the integers, added to a signed 8-bit counter for each bit, whose sign is the bit.
  counter,
};

/// A netlist some of whose inputs are parameters, which learn from one example after another.
class Trainable {
 public:
  /// `parameter_names` are those of input buses. They keep the netlist's order, and start at zero.
  Trainable(const Netlist& netlist, std::span<const std::string> parameter_names,
            Rule rule = Rule::ascent);
  Trainable(Trainable&&) noexcept;
  Trainable& operator=(Trainable&&) noexcept;
  ~Trainable();

  /// The netlist, with the parameters as its first inputs.
  [[nodiscard]] const Netlist& model() const;
  [[nodiscard]] std::span<const Bus> parameters() const;
  /// The rest of the netlist's inputs.
  [[nodiscard]] std::span<const Bus> inputs() const;
  [[nodiscard]] std::span<const Bus> outputs() const;

  [[nodiscard]] const Bits& values() const;
  /// Any counters start again, as weak as they can be.
  void set_values(const Bits& values);

  [[nodiscard]] Rule rule() const;
  /// All that it has learnt, as a device keeps it: the values, or else the counters.
  [[nodiscard]] Bits memory() const;
  [[nodiscard]] Buses memory_buses() const;

  [[nodiscard]] Bits predict(const Bits& inputs);
  /// One step. Returns the prediction that it made beforehand.
  Bits learn(const Bits& inputs, const Bits& label);

  /// That step as a circuit, from the parameters, the inputs and the label to the next parameters
  /// and the prediction. It is simplified as a function, so do not differentiate it. It is for
  /// `Rule::ascent` only.
  [[nodiscard]] Netlist step() const;
  /// The netlist with constants, the present values, in place of the parameters.
  [[nodiscard]] Netlist frozen() const;
  /// A checksum of the circuit, its widths and the rule, by which a device says what it runs.
  [[nodiscard]] std::uint32_t id() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace polycirc::netlist
