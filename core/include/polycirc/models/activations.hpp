#pragma once

#include <cstddef>

#include "polycirc/algebra/softmax.hpp"
#include "polycirc/circuit/builder.hpp"
#include "polycirc/learn/lens.hpp"

namespace polycirc {

/// x where it is positive, and otherwise 0.
template <class S, std::size_t N>
struct Relu : Layer<Relu<S, N>, S, 0, N, N> {
  static_assert(Ordered<S>, "ReLU needs a semiring with an order");

  static constexpr void describe(CircuitBuilder<S>& b) {
    for (std::size_t i = 0; i < N; ++i) b.output(b.multiply(b.positive(b.input(i)), b.input(i)));
  }
  static constexpr void forward(auto /*p*/, auto x, auto y) {
    for (std::size_t i = 0; i < N; ++i) y[i] = S::less(S::zero(), x[i]) ? x[i] : S::zero();
  }
  static constexpr void backward(const auto& at, const auto& change) {
    for (std::size_t i = 0; i < N; ++i) {
      const auto slope = change.y[i];
      change.x[i] = S::less(S::zero(), at.x[i]) ? slope : S::zero();
    }
  }
};

/// 1 / (1 + exp(-x)).
template <class S, std::size_t N>
struct Sigmoid : Layer<Sigmoid<S, N>, S, 0, N, N> {
  static_assert(Fractional<S>, "the sigmoid needs fixed point or the reals");

  static constexpr void forward(auto /*p*/, auto x, auto y) {
    for (std::size_t i = 0; i < N; ++i) {
      // Only of a number below zero, whose exponential cannot overflow.
      const bool negative = S::less(x[i], S::zero());
      const auto power = S::exp(negative ? x[i] : S::negate(x[i]));
      y[i] = S::divide(negative ? power : S::one(), S::add(S::one(), power));
    }
  }
  static constexpr void backward(const auto& at, const auto& change) {
    for (std::size_t i = 0; i < N; ++i) {
      change.x[i] = S::multiply(S::multiply(at.y[i], subtract<S>(S::one(), at.y[i])), change.y[i]);
    }
  }
};

/// exp(x) / sum(exp(x)).
template <class S, std::size_t N>
struct Softmax : Layer<Softmax<S, N>, S, 0, N, N> {
  static_assert(Fractional<S>, "softmax needs fixed point or the reals");

  static constexpr void forward(auto /*p*/, auto x, auto y) { softmax<S>(x, y); }
  static constexpr void backward(const auto& at, const auto& change) {
    auto mean = S::zero();
    for (std::size_t i = 0; i < N; ++i) mean = S::add(mean, S::multiply(at.y[i], change.y[i]));
    for (std::size_t i = 0; i < N; ++i)
      change.x[i] = S::multiply(at.y[i], subtract<S>(change.y[i], mean));
  }
};

}  // namespace polycirc
