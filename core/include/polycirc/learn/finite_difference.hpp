#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <utility>

#include "polycirc/learn/lens.hpp"

namespace polycirc {

/// The lens of any boolean function, `function(p, x, y)`, which writes y. An argument's change is
/// the sum of the changes of those outputs that flipping it alone would flip. `put` calls the
/// function once for each argument.
///
/// It is R of the function's multilinear polynomial, and not of any other circuit for it, so it
/// does not obey the chain rule.
template <std::size_t P, std::size_t I, std::size_t O, class Function>
class FiniteDifference : public Layer<FiniteDifference<P, I, O, Function>, Z2, P, I, O> {
 public:
  constexpr explicit FiniteDifference(Function function) : function_(std::move(function)) {}

  constexpr void forward(auto p, auto x, auto y) const { function_(p, x, y); }

  constexpr void backward(const auto& at, const auto& change) const {
    std::array<Z2::Value, P> p{};
    std::array<Z2::Value, I> x{};
    std::copy(at.p.begin(), at.p.end(), p.begin());
    std::copy(at.x.begin(), at.x.end(), x.begin());
    const auto slope = [&](Z2::Value& argument) {
      std::array<Z2::Value, O> y{};
      argument ^= 1U;
      forward(std::span<const Z2::Value, P>(p), std::span<const Z2::Value, I>(x), std::span(y));
      argument ^= 1U;
      Z2::Value sum = 0;
      for (std::size_t j = 0; j < O; ++j) sum ^= Z2::multiply(change.y[j], Z2::add(y[j], at.y[j]));
      return sum;
    };
    for (std::size_t i = 0; i < p.size(); ++i) change.p[i] = slope(p[i]);
    for (std::size_t i = 0; i < x.size(); ++i) change.x[i] = slope(x[i]);
  }

 private:
  Function function_;
};

template <std::size_t P, std::size_t I, std::size_t O, class Function>
constexpr auto finite_difference(Function function) {
  return FiniteDifference<P, I, O, Function>(std::move(function));
}

}  // namespace polycirc
