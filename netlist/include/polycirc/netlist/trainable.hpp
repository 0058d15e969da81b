#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "polycirc/netlist/netlist.hpp"

namespace polycirc::netlist {

/// A netlist some of whose inputs are parameters, which learn by reverse derivative ascent.
class Trainable {
 public:
  /// `parameter_names` are those of input buses. They keep the netlist's order, and start at zero.
  Trainable(const Netlist& netlist, std::span<const std::string> parameter_names);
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
  void set_values(const Bits& values);

  [[nodiscard]] Bits predict(const Bits& inputs);
  /// One step. Returns the prediction that it made beforehand.
  Bits learn(const Bits& inputs, const Bits& label);

  /// That step as a circuit, from the parameters, the inputs and the label to the next parameters
  /// and the prediction. It is simplified as a function, so do not differentiate it.
  [[nodiscard]] Netlist step() const;
  /// The netlist with constants, the present values, in place of the parameters.
  [[nodiscard]] Netlist frozen() const;
  /// A checksum of the circuit and its widths, by which a device says what it runs.
  [[nodiscard]] std::uint32_t id() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace polycirc::netlist
