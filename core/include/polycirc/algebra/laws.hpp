#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "polycirc/algebra/semiring.hpp"

namespace polycirc {

enum class Law : std::uint8_t {
  zero_is_neutral,
  one_is_neutral,
  zero_annihilates,
  negation_cancels,
  sum_commutes,
  product_commutes,
  sum_associates,
  product_associates,
  product_distributes,
};

/// The first law of a commutative semiring, or ring, that these three values break.
/// For an approximate semiring, give a tolerant `same`.
template <Comparable S, class Same = std::equal_to<>>
[[nodiscard]] constexpr std::optional<Law> broken_law(typename S::Value x, typename S::Value y,
                                                      typename S::Value z, Same same = {}) {
  const auto sum = [](auto a, auto b) { return S::add(a, b); };
  const auto product = [](auto a, auto b) { return S::multiply(a, b); };
  if (!same(sum(x, S::zero()), x)) return Law::zero_is_neutral;
  if (!same(product(x, S::one()), x)) return Law::one_is_neutral;
  if (!same(product(x, S::zero()), S::zero())) return Law::zero_annihilates;
  if constexpr (Ring<S>) {
    if (!same(subtract<S>(x, x), S::zero())) return Law::negation_cancels;
  }
  if (!same(sum(x, y), sum(y, x))) return Law::sum_commutes;
  if (!same(product(x, y), product(y, x))) return Law::product_commutes;
  if (!same(sum(sum(x, y), z), sum(x, sum(y, z)))) return Law::sum_associates;
  if (!same(product(product(x, y), z), product(x, product(y, z)))) return Law::product_associates;
  if (!same(product(x, sum(y, z)), sum(product(x, y), product(x, z)))) {
    return Law::product_distributes;
  }
  return std::nullopt;
}

}  // namespace polycirc
