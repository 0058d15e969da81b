#pragma once

#include <numeric>

#include "polycirc/signal/front_end.hpp"

namespace polycirc {

/// The samples after which logic starts its filters again.
constexpr std::uint32_t period_of(const Framing& framing) {
  return framing.is_windowed() ? framing.hop : framing.length;
}

/// Between the running totals that logic keeps for a filter. It divides the period, so that they
/// suit every window.
constexpr std::uint32_t spacing_of_totals(const Filter& filter, const Framing& framing) {
  return std::gcd(std::gcd(1U << filter.step_bits, filter.width), period_of(framing));
}

}  // namespace polycirc
