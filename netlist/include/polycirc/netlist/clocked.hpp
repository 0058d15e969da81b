#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "polycirc/netlist/vectors.hpp"

namespace polycirc::netlist {

/// A flip-flop's reset that does not wait for the clock. The step already has it as gates, which
/// are right for a reset that holds for a whole clock. Verilog needs the reset itself.
struct AsynchronousReset {
  std::size_t state_bit = 0;
  /// The names of the flip-flop's output, and of the bit that resets it.
  std::string flip_flop;
  std::string source;
  /// The level at which it acts, and what it leaves.
  bool level = true;
  bool value = false;
  /// Nothing but such resets, at this level, reads the source.
  bool is_only_reset = false;
};

/// A circuit that may have flip-flops, all on one clock.
class Clocked {
 public:
  /// One that has none.
  Clocked(Netlist combinational);  // NOLINT(google-explicit-constructor)
  /// The last input bus of `step` is the state, and its last output bus is the next state.
  Clocked(Netlist step, Bits initial_state, std::string clock = "clk", bool on_falling_edge = false,
          std::vector<AsynchronousReset> resets = {});

  [[nodiscard]] const Netlist& step() const { return step_; }
  [[nodiscard]] bool has_state() const { return !initial_state_.empty(); }
  [[nodiscard]] const Bits& initial_state() const { return initial_state_; }
  [[nodiscard]] const std::string& clock() const { return clock_; }
  [[nodiscard]] bool on_falling_edge() const { return on_falling_edge_; }
  [[nodiscard]] std::span<const AsynchronousReset> resets() const { return resets_; }
  /// Without the clock and the state.
  [[nodiscard]] std::span<const Bus> inputs() const;
  [[nodiscard]] std::span<const Bus> outputs() const;
  /// Of the inputs, those that are named as parameters, or the rest. Any other name is refused.
  [[nodiscard]] Buses inputs_named(std::span<const std::string> parameters) const;
  [[nodiscard]] Buses inputs_but(std::span<const std::string> parameters) const;

  /// The outputs in each clock, before its edge.
  [[nodiscard]] std::vector<Bits> evaluate(const Traces& traces) const;
  /// With constants in place of some input buses. The values are in the circuit's order of buses.
  [[nodiscard]] Clocked frozen(std::span<const std::string> parameters, const Bits& values) const;
  /// The first so many clocks as one combinational circuit. It has one copy of the `shared` inputs,
  /// and of every other port x it has x_t0, x_t1 and so on.
  [[nodiscard]] Netlist unroll(std::size_t clocks, std::span<const std::string> shared = {}) const;

  /// The same flip-flops around other logic.
  [[nodiscard]] Clocked with_step(Netlist step) const;

 private:
  Netlist step_;
  Bits initial_state_;
  std::string clock_;
  bool on_falling_edge_ = false;
  std::vector<AsynchronousReset> resets_;
};

}  // namespace polycirc::netlist
