#pragma once

#include <concepts>
#include <cstdint>

#include "polycirc/algebra/semiring.hpp"

namespace polycirc {

/// The real numbers, in floating point. Rounding makes the laws
/// approximate, and results may differ between machines. `sqrt` and `exp` need libm.
template <std::floating_point Float = double>
struct Reals {
  static constexpr bool approximate = true;

  using Value = Float;
  static constexpr Value zero() { return 0; }
  static constexpr Value one() { return 1; }
  static constexpr Value add(Value x, Value y) { return x + y; }
  static constexpr Value multiply(Value x, Value y) { return x * y; }
  static constexpr Value negate(Value x) { return -x; }
  static constexpr bool less(Value x, Value y) { return x < y; }

  static constexpr Value ratio(std::int32_t numerator, std::int32_t denominator) {
    return static_cast<Value>(numerator) / static_cast<Value>(denominator);
  }
  static constexpr Value divide(Value x, Value y) { return x / y; }
  // The builtins, because <cmath> is not freestanding.
  static Value sqrt(Value x) { return static_cast<Value>(__builtin_sqrt(static_cast<double>(x))); }
  static Value exp(Value x) { return static_cast<Value>(__builtin_exp(static_cast<double>(x))); }
};

}  // namespace polycirc
