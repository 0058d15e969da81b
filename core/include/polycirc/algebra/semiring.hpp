#pragma once

#include <concepts>
#include <cstdint>

namespace polycirc {

/// What a circuit's wires carry: a commutative semiring on `S::Value`.
template <class S>
concept Semiring = requires(typename S::Value x) {
  { S::zero() } -> std::same_as<typename S::Value>;
  { S::one() } -> std::same_as<typename S::Value>;
  { S::add(x, x) } -> std::same_as<typename S::Value>;
  { S::multiply(x, x) } -> std::same_as<typename S::Value>;
};

template <class S>
concept Ring = Semiring<S> && requires(typename S::Value x) {
  { S::negate(x) } -> std::same_as<typename S::Value>;
};

/// Its values can be told apart, as `compare` and simplification need.
template <class S>
concept Comparable = Semiring<S> && std::equality_comparable<typename S::Value>;

/// It has a total order in which zero is less than one, as `positive` and `max` need.
template <class S>
concept Ordered = Comparable<S> && requires(typename S::Value x) {
  { S::less(x, x) } -> std::same_as<bool>;
};

/// Its values are element(0) ... element(size - 1).
template <class S>
concept Finite = Comparable<S> && requires(std::uint64_t index) {
  { S::size } -> std::convertible_to<std::uint64_t>;
  { S::element(index) } -> std::same_as<typename S::Value>;
};

/// It rounds, so the order of sums and products matters a little.
template <class S>
concept Approximate = Semiring<S> && S::approximate;

/// It stands in for the real numbers. `ratio(n, d)` is the value nearest to n / d.
template <class S>
concept Fractional = Ring<S> && Ordered<S> && requires(typename S::Value x, std::int32_t n) {
  { S::ratio(n, n) } -> std::same_as<typename S::Value>;
  { S::divide(x, x) } -> std::same_as<typename S::Value>;
  { S::sqrt(x) } -> std::same_as<typename S::Value>;
  { S::exp(x) } -> std::same_as<typename S::Value>;
};

template <Ring S>
[[nodiscard]] constexpr typename S::Value subtract(typename S::Value x, typename S::Value y) {
  return S::add(x, S::negate(y));
}

/// The integers modulo 2: addition is XOR and multiplication is AND. Values are 0 and 1.
struct Z2 {
  using Value = std::uint8_t;
  static constexpr Value zero() { return 0; }
  static constexpr Value one() { return 1; }
  static constexpr Value add(Value x, Value y) { return x ^ y; }
  static constexpr Value multiply(Value x, Value y) { return x & y; }
  static constexpr Value negate(Value x) { return x; }
  static constexpr bool less(Value x, Value y) { return x < y; }

  static constexpr std::uint64_t size = 2;
  static constexpr Value element(std::uint64_t index) { return static_cast<Value>(index); }
};

/// The integers. Past 64 bits they wrap, which keeps every ring law and is never undefined.
struct Integers {
  using Value = std::int64_t;
  static constexpr Value zero() { return 0; }
  static constexpr Value one() { return 1; }
  static constexpr Value add(Value x, Value y) { return static_cast<Value>(raw(x) + raw(y)); }
  static constexpr Value multiply(Value x, Value y) { return static_cast<Value>(raw(x) * raw(y)); }
  static constexpr Value negate(Value x) { return static_cast<Value>(0 - raw(x)); }
  static constexpr bool less(Value x, Value y) { return x < y; }

 private:
  static constexpr std::uint64_t raw(Value x) { return static_cast<std::uint64_t>(x); }
};

}  // namespace polycirc
