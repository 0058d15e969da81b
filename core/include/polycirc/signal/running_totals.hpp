#pragma once

#include <algorithm>
#include <bit>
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

/// Of a filter's sum, with its sign. A series of one channel reaches half as far as a pair's.
constexpr unsigned sum_bits(const Measure& measure) {
  return static_cast<unsigned>(std::bit_width(measure.filter.gain() | 1U)) +
         (measure.series.kind == Series::Kind::channel ? 16 : 17);
}

constexpr unsigned response_bits(const Measure& measure) {
  return sum_bits(measure) - measure.filter.shift;
}

constexpr unsigned code_bits(const Measure& measure) {
  if (measure.pool >= Pool::above) return static_cast<unsigned>(std::bit_width(measure.count)) + 1;
  const bool adds = measure.pool <= Pool::absolute_sum;
  return std::min(32U, response_bits(measure) +
                           (adds ? static_cast<unsigned>(std::bit_width(measure.count - 1U)) : 0));
}

/// The samples of a window that complete the first and the last response that a measure pools.
constexpr std::uint32_t first_pooled(const Measure& measure) {
  return (std::uint32_t{measure.first} << measure.filter.step_bits) + measure.filter.span() - 1;
}

constexpr std::uint32_t last_pooled(const Measure& measure) {
  return first_pooled(measure) + ((measure.count - 1U) << measure.filter.step_bits);
}

}  // namespace polycirc
