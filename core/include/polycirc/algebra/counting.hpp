#pragma once

#include <cstdint>
#include <limits>

#include "polycirc/algebra/semiring.hpp"

// Semirings of whole numbers from zero up. All keep the laws exactly.

namespace polycirc {
namespace detail {

/// The values 0 ... N - 1 in their usual order.
template <std::uint32_t N>
struct Range {
  static_assert(N >= 2, "zero and one must differ");

  using Value = std::uint32_t;
  static constexpr Value zero() { return 0; }
  static constexpr Value one() { return 1; }
  static constexpr bool less(Value x, Value y) { return x < y; }

  static constexpr std::uint64_t size = N;
  static constexpr Value element(std::uint64_t index) { return static_cast<Value>(index); }
};

}  // namespace detail

/// The integers modulo N, as 0 ... N - 1.
template <std::uint32_t N>
struct Zn : detail::Range<N> {
  using Value = std::uint32_t;
  static constexpr Value add(Value x, Value y) { return x < N - y ? x + y : x - (N - y); }
  static constexpr Value multiply(Value x, Value y) {
    return static_cast<Value>(std::uint64_t{x} * y % N);
  }
  static constexpr Value negate(Value x) { return x == 0 ? 0 : N - x; }
};

/// 0 ... N - 1, with sums and products cut off at N - 1. It has no negation.
template <std::uint32_t N>
struct Sat : detail::Range<N> {
  using Value = std::uint32_t;
  static constexpr Value add(Value x, Value y) { return cut(std::uint64_t{x} + y); }
  static constexpr Value multiply(Value x, Value y) { return cut(std::uint64_t{x} * y); }
  /// max(x - y, 0).
  static constexpr Value clamped_difference(Value x, Value y) { return x > y ? x - y : 0; }

 private:
  static constexpr Value cut(std::uint64_t x) { return x < N ? static_cast<Value>(x) : N - 1; }
};

/// 0 and 1, with OR as the sum and AND as the product.
using Booleans = Sat<2>;

/// The natural numbers. At 2^64 - 1 they saturate, which keeps every law and the order.
struct Naturals {
  using Value = std::uint64_t;
  static constexpr Value zero() { return 0; }
  static constexpr Value one() { return 1; }
  static constexpr Value add(Value x, Value y) { return x > most - y ? most : x + y; }
  static constexpr Value multiply(Value x, Value y) {
    Value product = 0;
    return __builtin_mul_overflow(x, y, &product) ? most : product;
  }
  static constexpr Value clamped_difference(Value x, Value y) { return x > y ? x - y : 0; }
  static constexpr bool less(Value x, Value y) { return x < y; }

 private:
  static constexpr Value most = std::numeric_limits<Value>::max();
};

}  // namespace polycirc
