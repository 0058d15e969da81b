#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "polycirc/circuit/evaluate.hpp"
#include "polycirc/circuit/reverse.hpp"
#include "polycirc/learn/learner.hpp"
#include "polycirc/require.hpp"

namespace polycirc {

/// The model lens (f, R[f]) of any circuit whose first inputs are its parameters.
template <Semiring S>
class CircuitLens {
 public:
  using Value = typename S::Value;
  using Values = std::span<const Value>;

  [[nodiscard]] static std::size_t bytes_needed(const Circuit<S>& f) {
    Arena meter;
    const CircuitLens lens(f, 0, meter);
    return meter.bytes_needed() + reverse_bytes(f);
  }

  /// `f` must outlive the lens.
  static Result<CircuitLens> create(const Circuit<S>& f, std::size_t parameter_count,
                                    Arena& arena) {
    if (parameter_count > f.input_count()) return Status::size_mismatch;
    CircuitLens lens(f, parameter_count, arena);
    const Result<Circuit<S>> derivative = reverse(f, arena);
    if (!derivative) return derivative.status();
    lens.derivative_ = *derivative;
    return lens;
  }

  [[nodiscard]] std::size_t parameter_count() const { return parameter_count_; }
  [[nodiscard]] std::size_t input_count() const { return f_.input_count() - parameter_count_; }
  [[nodiscard]] std::size_t output_count() const { return f_.output_count(); }

  /// The arguments must have the sizes above.
  Values get(Values parameters, Values input) {
    load_point(parameters, input);
    require(evaluate(f_, arguments_.first(f_.input_count()), output_, wires_) == Status::ok);
    return output_;
  }

  Changes<Values, Values> put(Values parameters, Values input, Values output_change) {
    require(output_change.size() == output_count());
    load_point(parameters, input);
    std::copy(output_change.begin(), output_change.end(), arguments_.last(output_count()).begin());
    require(evaluate(derivative_, arguments_, changes_, wires_) == Status::ok);
    return {changes_.first(parameter_count_), changes_.subspan(parameter_count_)};
  }

 private:
  CircuitLens(const Circuit<S>& f, std::size_t parameter_count, Arena& arena)
      : f_(f), parameter_count_(parameter_count) {
    const CircuitSize largest = detail::reverse_capacity(f);
    arguments_ = arena.take<Value>(largest.inputs);
    wires_ = arena.take<Value>(largest.inputs + largest.gates);
    output_ = arena.take<Value>(f.output_count());
    changes_ = arena.take<Value>(f.input_count());
  }

  void load_point(Values parameters, Values input) {
    require(parameters.size() == parameter_count_ && input.size() == input_count());
    std::copy(input.begin(), input.end(),
              std::copy(parameters.begin(), parameters.end(), arguments_.begin()));
  }

  Circuit<S> f_;
  Circuit<S> derivative_;
  std::size_t parameter_count_;
  std::span<Value> arguments_;  // parameters, input, output change
  std::span<Value> wires_;
  std::span<Value> output_;
  std::span<Value> changes_;
};

}  // namespace polycirc
