#pragma once

#include "cones.hpp"
#include "judge.hpp"
#include "polycirc/learn/circuit_lens.hpp"

namespace polycirc::netlist {

/// The reals, for several examples at once. A product of rings is a ring, so R is the same.
struct RealLanes {
  static constexpr bool approximate = true;
  static constexpr std::size_t count = 16;
  using Value = std::array<float, count>;

  static constexpr Value all(float x) {
    Value lanes = {};
    lanes.fill(x);
    return lanes;
  }
  static constexpr Value zero() { return all(0); }
  static constexpr Value one() { return all(1); }
  static constexpr Value add(Value x, const Value& y) {
    for (std::size_t i = 0; i < count; ++i) x[i] += y[i];
    return x;
  }
  static constexpr Value multiply(Value x, const Value& y) {
    for (std::size_t i = 0; i < count; ++i) x[i] *= y[i];
    return x;
  }
  static constexpr Value negate(const Value& x) { return multiply(x, all(-1)); }
};

/// A circuit's squared error on its examples, as a function of parameters from 0 to 1.
///
/// Traces are cut into pieces, and a change is taken back through the clocks of one piece only. A
/// piece starts from the state in which the one before it last ended.
class Relaxation {
 public:
  /// The circuit's first inputs are its parameters. It and the examples must outlive this.
  Relaxation(const Clocked& circuit, std::size_t parameter_count, const Traces& examples,
             std::vector<Field> number_outputs);

  [[nodiscard]] std::span<const RowRun> pieces() const { return pieces_; }
  /// About the gates that one batch runs, each for all its lanes.
  [[nodiscard]] double batch_work() const;
  void forget_states();

  /// Adds the gradient for up to `RealLanes::count` pieces, leaving out the rows that are held out.
  void add_gradient(std::span<const float> parameters, std::span<const std::size_t> batch,
                    const std::vector<bool>& is_held_out, std::span<float> gradient);

 private:
  using Lanes = std::vector<RealLanes::Value>;

  void load_inputs(std::span<const std::size_t> batch, std::size_t clock, Lanes& inputs) const;
  void set_error(std::span<const RealLanes::Value> outputs, std::size_t lane, const Bits& label);

  const Clocked& circuit_;
  const Vectors& examples_;
  std::vector<Field> numbers_;
  std::vector<RowRun> pieces_;
  /// For each piece: whether it goes on from the one before, and its first state.
  std::vector<bool> continues_;
  std::vector<float> states_;

  Lifted<RealLanes> lifted_;
  Scratch memory_;
  CircuitLens<RealLanes> lens_;
  Lanes parameters_;
  /// For each clock of a piece, the inputs and the state.
  std::vector<Lanes> points_;
  /// Of the outputs, and then of the next state.
  Lanes changes_;
};

}  // namespace polycirc::netlist
