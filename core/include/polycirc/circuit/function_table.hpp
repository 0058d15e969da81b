#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "polycirc/circuit/blocks.hpp"
#include "polycirc/circuit/pull_back.hpp"

// Functional completeness: with a comparator, every function on a finite semiring is a circuit.

namespace polycirc {
namespace detail {

constexpr bool is_prime(std::uint64_t n) {
  for (std::uint64_t divisor = 2; divisor <= n / divisor; ++divisor) {
    if (n % divisor == 0) return false;
  }
  return n >= 2;
}

}  // namespace detail

/// Z_p for a prime p: every ring of prime size is that.
template <class S>
concept PrimeField = Ring<S> && Finite<S> && detail::is_prime(S::size);

/// x^exponent, by repeated squaring.
template <Semiring S>
constexpr Wire power(CircuitBuilder<S>& builder, Wire x, std::uint64_t exponent) {
  if (exponent == 0) return builder.constant(S::one());
  Wire result = x;
  for (auto bit = static_cast<unsigned>(std::bit_width(exponent)) - 1; bit-- > 0;) {
    result = builder.multiply(result, result);
    if (((exponent >> bit) & 1U) != 0) result = builder.multiply(result, x);
  }
  return result;
}

/// 1 - (x - y)^(p - 1), which by Fermat's little theorem is the function `compare`. It is a
/// polynomial, so its derivative is the polynomial's and does not pass straight through.
template <PrimeField S>
constexpr Wire fermat_compare(CircuitBuilder<S>& builder, Wire x, Wire y) {
  const Wire differ = power(builder, subtract(builder, x, y), S::size - 1);
  return subtract(builder, builder.constant(S::one()), differ);
}

/// The function whose values are `table`, as the sum over all points s of compare(x, s) * f(s).
/// The point (element(i0), element(i1), ...) is entry i0 + size * i1 + ..., and `table` has
/// size^x.size() entries. `compare(builder, x, y)` builds each comparator.
template <Finite S, std::invocable<CircuitBuilder<S>&, Wire, Wire> Compare>
constexpr Wire tabulate(CircuitBuilder<S>& builder, std::span<const Wire> x,
                        std::span<const typename S::Value> table, Compare compare) {
  std::size_t entries = table.size();
  for (std::size_t i = 0; i < x.size(); ++i, entries /= S::size) require(entries % S::size == 0);
  require(entries == 1);

  // Nested sums, one for each input, so that an entry costs a constant number of gates.
  std::array<detail::WireSum, 64> sums{};
  Wire term;
  for (std::size_t entry = 0; entry < table.size(); ++entry) {
    term = builder.constant(table[entry]);
    std::uint64_t digits = entry;
    for (std::size_t i = 0; i < x.size(); ++i, digits /= S::size) {
      const Wire here = compare(builder, x[i], builder.constant(S::element(digits % S::size)));
      sums[i].add(builder, builder.multiply(here, term));
      if (digits % S::size != S::size - 1) break;
      term = std::exchange(sums[i], {}).wire();
    }
  }
  return term;
}

/// With the generator `compare`.
template <Finite S>
constexpr Wire tabulate(CircuitBuilder<S>& builder, std::span<const Wire> x,
                        std::span<const typename S::Value> table) {
  return tabulate(builder, x, table, [](CircuitBuilder<S>& b, Wire left, Wire right) {
    return b.compare(left, right);
  });
}

}  // namespace polycirc
