#pragma once

#include <cstddef>
#include <span>

#include "polycirc/algebra/semiring.hpp"

namespace polycirc {

/// The index of the first of the highest values.
template <Ordered S>
[[nodiscard]] constexpr std::size_t argmax(std::span<const typename S::Value> values) {
  std::size_t best = 0;
  for (std::size_t i = 1; i < values.size(); ++i)
    best = S::less(values[best], values[i]) ? i : best;
  return best;
}

/// y = exp(x) / sum(exp(x)). It subtracts the highest first, so nothing overflows.
template <Fractional S>
constexpr void softmax(std::span<const typename S::Value> x, std::span<typename S::Value> y) {
  if (x.empty()) return;
  const auto highest = x[argmax<S>(x)];
  auto total = S::zero();
  for (std::size_t i = 0; i < x.size(); ++i) {
    y[i] = S::exp(subtract<S>(x[i], highest));
    total = S::add(total, y[i]);
  }
  for (auto& value : y) value = S::divide(value, total);
}

}  // namespace polycirc
