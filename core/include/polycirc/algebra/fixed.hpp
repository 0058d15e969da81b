#pragma once

#include <compare>
#include <cstdint>
#include <limits>

#include "polycirc/algebra/semiring.hpp"

namespace polycirc {

/// Fixed point in 32 bits. It uses integers only, so every machine gets the same bits.
///
/// Results round to the nearest, with halves away from zero, and saturate alike at both ends. So
/// negation is exact, but associativity and distributivity hold only approximately.
template <unsigned FractionBits>
struct Fixed {
  static_assert(FractionBits >= 1 && FractionBits <= 30);
  static constexpr bool approximate = true;

  /// raw / 2^FractionBits. The lowest int32 is not a value.
  struct Value {
    std::int32_t raw = 0;
    // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the implicit comparison with 0.
    friend constexpr auto operator<=>(Value, Value) = default;
  };

  static constexpr Value zero() { return {0}; }
  static constexpr Value one() { return {unit}; }
  static constexpr Value add(Value x, Value y) { return saturated(std::int64_t{x.raw} + y.raw); }
  static constexpr Value multiply(Value x, Value y) {
    return saturated(shifted_down(std::int64_t{x.raw} * y.raw, FractionBits));
  }
  static constexpr Value negate(Value x) { return saturated(-std::int64_t{x.raw}); }
  static constexpr bool less(Value x, Value y) { return x < y; }

  /// Dividing by zero saturates, except that 0 / 0 is 0.
  static constexpr Value ratio(std::int32_t numerator, std::int32_t denominator) {
    const std::int64_t scaled = std::int64_t{numerator} * unit;
    if (denominator == 0) return {numerator == 0 ? 0 : numerator > 0 ? most : -most};
    const std::int64_t half = denominator / 2;
    return saturated((scaled + ((scaled < 0) == (denominator < 0) ? half : -half)) / denominator);
  }
  static constexpr Value divide(Value x, Value y) { return ratio(x.raw, y.raw); }

  /// Rounds down. That of a negative number is 0.
  static constexpr Value sqrt(Value x) {
    const std::int64_t square = std::int64_t{x.raw} * unit;
    std::int64_t root = 0;
    for (std::int64_t bit = 1 << 30; bit != 0; bit >>= 1) {
      if ((root + bit) * (root + bit) <= square) root += bit;
    }
    return saturated(root);
  }

  /// Within one last place, or a part in 10^7 if that is more.
  static constexpr Value exp(Value x) {
    // e^x = 2^doublings * e^rest, worked out with 30 fraction bits.
    constexpr std::int64_t fine_one = 1 << 30;
    constexpr std::int64_t ln_2 = 744'261'118;
    const std::int64_t fine = std::int64_t{x.raw} * (fine_one / unit);
    const std::int64_t doublings = fine / ln_2;
    const std::int64_t rest = fine % ln_2;

    std::int64_t series = fine_one;
    for (std::int32_t term = 10; term > 0; --term) {
      series = fine_one + static_cast<std::int32_t>(shifted_down(series * rest, 30)) / term;
    }
    const std::int64_t down = 30 - std::int64_t{FractionBits} - doublings;
    if (down < 0) return {most};
    return down > 32 ? zero() : saturated(shifted_down(series, static_cast<unsigned>(down)));
  }

 private:
  static constexpr std::int32_t unit = std::int32_t{1} << FractionBits;
  static constexpr std::int32_t most = std::numeric_limits<std::int32_t>::max();

  static constexpr Value saturated(std::int64_t raw) {
    return {raw > most ? most : raw < -most ? -most : static_cast<std::int32_t>(raw)};
  }

  static constexpr std::int64_t shifted_down(std::int64_t value, unsigned bits) {
    if (bits == 0) return value;
    return (value + (std::int64_t{1} << (bits - 1)) - (value < 0 ? 1 : 0)) >> bits;
  }
};

}  // namespace polycirc
