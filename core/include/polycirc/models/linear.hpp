#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "polycirc/circuit/builder.hpp"
#include "polycirc/learn/compose.hpp"

// A layer's `describe` is its definition: a recipe for its circuit, whose inputs are the parameters
// and then the input. Its two kernels are tested against that circuit and its R.

namespace polycirc {

/// y = W x. The parameters are W, one output's row after another.
template <Semiring S, std::size_t In, std::size_t Out>
class Linear : public Layer<Linear<S, In, Out>, S, In * Out, In, Out> {
 public:
  using Value = typename S::Value;

  /// Its weights start normal, with a deviation of 1 / sqrt(In) unless one is given.
  constexpr Linear() = default;
  constexpr explicit Linear(Value deviation) : deviation_(deviation) {}

  static constexpr void describe(CircuitBuilder<S>& b) {
    for (std::size_t o = 0; o < Out; ++o) {
      Wire sum = b.constant(S::zero());
      for (std::size_t i = 0; i < In; ++i)
        sum = b.add(sum, b.multiply(b.input(o * In + i), b.input(In * Out + i)));
      b.output(sum);
    }
  }

  static constexpr void forward(auto p, auto x, auto y) {
    for (std::size_t o = 0; o < Out; ++o) {
      Value sum = S::zero();
      for (std::size_t i = 0; i < In; ++i) sum = S::add(sum, S::multiply(p[o * In + i], x[i]));
      y[o] = sum;
    }
  }

  static constexpr void backward(const auto& at, const auto& change) {
    for (std::size_t o = 0; o < Out; ++o) {
      const Value slope = change.y[o];
      for (std::size_t i = 0; i < In; ++i) {
        change.p[o * In + i] = S::multiply(at.x[i], slope);
        change.x[i] = S::add(change.x[i], S::multiply(at.p[o * In + i], slope));
      }
    }
  }

  constexpr void initialise(std::span<Value> weights, Random& random) const requires Fractional<S> {
    const Value deviation =
        deviation_ != S::zero() ? deviation_ : S::sqrt(S::ratio(1, std::int32_t{In}));
    for (Value& weight : weights) weight = S::multiply(deviation, random_normal<S>(random));
  }

 private:
  Value deviation_ = S::zero();
};

/// y = p + x.
template <Semiring S, std::size_t N>
struct Bias : Layer<Bias<S, N>, S, N, N, N> {
  static constexpr void describe(CircuitBuilder<S>& b) {
    for (std::size_t i = 0; i < N; ++i) b.output(b.add(b.input(i), b.input(N + i)));
  }
  static constexpr void forward(auto p, auto x, auto y) {
    for (std::size_t i = 0; i < N; ++i) y[i] = S::add(p[i], x[i]);
  }
  static constexpr void backward(const auto& /*at*/, const auto& change) {
    for (std::size_t i = 0; i < N; ++i) change.p[i] = change.x[i] = change.y[i];
  }
};

/// y = activation(W x + b), as in `dense<S, 4, 20, Sigmoid>()`. The argument is `Linear`'s.
template <Semiring S, std::size_t In, std::size_t Out,
          template <class, std::size_t> class... Activation>
constexpr auto dense(typename S::Value deviation = S::zero()) {
  return ((Linear<S, In, Out>(deviation) >> Bias<S, Out>()) >> ... >> Activation<S, Out>());
}

}  // namespace polycirc
