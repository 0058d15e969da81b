#pragma once

#include "cones.hpp"
#include "polycirc/learn/circuit_lens.hpp"
#include "polycirc/learn/optimisers.hpp"
#include "polycirc/netlist/trainable.hpp"
#include "text/templates.hpp"

namespace polycirc::netlist {

/// `Rule::counter` by the generic R. It is the reference for the C and the Verilog.
class CounterLearner {
 public:
  static constexpr unsigned counter_bits = 8;
  /// How hard an output that is wrong, or right, is pushed towards its label. With no push from the
  /// right ones, noise would in time flip every bit. With an equal one, learning would stop
  /// wherever no single flip helps.
  static constexpr int wrong_push = 8;
  static constexpr int right_push = 1;
  /// A change is taken modulo 2^this, which a device can hold.
  static constexpr unsigned change_bits = 16;

  CounterLearner(const Circuit<Z2>& circuit, std::size_t parameter_count);

  void start_from(const Bits& values);
  /// Returns the prediction that it made beforehand, and leaves the new parameters in `values`.
  Bits learn(const Bits& inputs, const Bits& label, std::span<Z2::Value> values);
  [[nodiscard]] std::span<const std::uint8_t> bytes() const { return bytes_; }

 private:
  Lifted<Integers> lifted_;
  Scratch memory_;
  CircuitLens<Integers> lens_;
  std::vector<Integers::Value> parameters_;
  std::vector<std::uint8_t> bytes_;
  SaturatingCounters<> counters_;
};

// The values of the templates for a learner with `Rule::counter`.

void set_counter_verilog(const Trainable& learner, text::Templates& source);
void set_counter_c(const Trainable& learner, text::Templates& source);

}  // namespace polycirc::netlist
