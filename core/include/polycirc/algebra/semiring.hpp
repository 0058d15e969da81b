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

/// The integers modulo 2: addition is XOR and multiplication is AND. Values are 0 and 1.
struct Z2 {
  using Value = std::uint8_t;
  static constexpr Value zero() { return 0; }
  static constexpr Value one() { return 1; }
  static constexpr Value add(Value x, Value y) { return x ^ y; }
  static constexpr Value multiply(Value x, Value y) { return x & y; }
  static constexpr Value negate(Value x) { return x; }
};

/// The integers. Past 64 bits they wrap, which keeps every ring law and is never undefined.
struct Integers {
  using Value = std::int64_t;
  static constexpr Value zero() { return 0; }
  static constexpr Value one() { return 1; }
  static constexpr Value add(Value x, Value y) { return static_cast<Value>(raw(x) + raw(y)); }
  static constexpr Value multiply(Value x, Value y) { return static_cast<Value>(raw(x) * raw(y)); }
  static constexpr Value negate(Value x) { return static_cast<Value>(0 - raw(x)); }

 private:
  static constexpr std::uint64_t raw(Value x) { return static_cast<std::uint64_t>(x); }
};

}  // namespace polycirc
