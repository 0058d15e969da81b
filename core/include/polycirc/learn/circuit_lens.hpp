#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "polycirc/circuit/evaluate.hpp"
#include "polycirc/circuit/reverse.hpp"
#include "polycirc/learn/learner.hpp"

namespace polycirc {

/// The model lens (f, R[f]) of any circuit whose first inputs are its parameters. It works in the
/// arena, so copies of it share their buffers.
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

  // R[f] starts with a copy of f's gates. `get` runs those, and `put` runs the rest.

  /// The arguments must have the sizes above.
  Values get(Values parameters, Values input) {
    require(parameters.size() == parameter_count_ && input.size() == input_count());
    std::copy(input.begin(), input.end(),
              std::copy(parameters.begin(), parameters.end(), wires_.begin()));
    detail::run_gates(derivative_, 0, f_.gate_count(), wires_);
    for (std::size_t i = 0; i < output_.size(); ++i) {
      const std::size_t wire = f_.outputs()[i].index;
      output_[i] = wires_[wire < f_.input_count() ? wire : wire + output_count()];
    }
    return output_;
  }

  Changes<Values, Values> put(Values /*parameters*/, Values /*input*/, Values output_change) {
    require(output_change.size() == output_count());
    std::copy(output_change.begin(), output_change.end(), wires_.subspan(f_.input_count()).begin());
    detail::run_gates(derivative_, f_.gate_count(), derivative_.gate_count(), wires_);
    for (std::size_t i = 0; i < changes_.size(); ++i)
      changes_[i] = wires_[derivative_.outputs()[i].index];
    return {changes_.first(parameter_count_), changes_.subspan(parameter_count_)};
  }

 private:
  CircuitLens(const Circuit<S>& f, std::size_t parameter_count, Arena& arena)
      : f_(f), parameter_count_(parameter_count) {
    const CircuitSize largest = detail::reverse_capacity(f);
    wires_ = arena.take<Value>(largest.inputs + largest.gates);
    output_ = arena.take<Value>(f.output_count());
    changes_ = arena.take<Value>(f.input_count());
  }

  Circuit<S> f_;
  Circuit<S> derivative_;
  std::size_t parameter_count_;
  std::span<Value> wires_;  // of the derivative
  std::span<Value> output_;
  std::span<Value> changes_;
};

/// A circuit's lens whose sizes have been checked, so that it joins with layers.
template <Semiring S, std::size_t P, std::size_t I, std::size_t O>
class CircuitLayer : public Shape<S, P, I, O> {
 public:
  using Values = std::span<const typename S::Value>;

  /// It takes `CircuitLens<S>::bytes_needed(f)` of the arena. A circuit of another shape is a
  /// `size_mismatch`.
  static Result<CircuitLayer> create(const Circuit<S>& f, Arena& arena) {
    if (f.input_count() != P + I || f.output_count() != O) return Status::size_mismatch;
    const Result<CircuitLens<S>> lens = CircuitLens<S>::create(f, P, arena);
    if (!lens) return lens.status();
    return CircuitLayer(*lens);
  }

  // Two copies would overwrite each other's forward pass, so there is only ever one.
  CircuitLayer(CircuitLayer&&) noexcept = default;
  CircuitLayer& operator=(CircuitLayer&&) noexcept = default;

  Values get(Values parameters, Values input) { return lens_.get(parameters, input); }
  Changes<Values, Values> put(Values parameters, Values input, Values output_change) {
    return lens_.put(parameters, input, output_change);
  }

 private:
  explicit CircuitLayer(const CircuitLens<S>& lens) : lens_(lens) {}

  CircuitLens<S> lens_;
};

}  // namespace polycirc
