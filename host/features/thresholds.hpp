#pragma once

#include <cstdint>
#include <vector>

#include "host/data/column.hpp"
#include "polycirc/image/feature.hpp"

namespace polycirc::host {

struct NumberFit {
  Feature coding;
  /// Codes, in rising order. There may be fewer than were asked for, or none.
  std::vector<std::int64_t> thresholds;
};

/// Places thresholds near the quantiles of a column of numbers. Whole numbers keep their values;
/// others get the narrowest type whose scale keeps the thresholds apart.
NumberFit fit_numbers(const Column& column, unsigned threshold_count);

/// Thresholds evenly spaced between two pixel values.
std::vector<std::int64_t> even_thresholds(int darkest, int brightest, unsigned threshold_count);

/// The threshold in [low, high] that ends in the most ones. `code > t` then reads the fewest bits
/// of the code: `pixel > 127` is a wire.
std::int64_t cheapest_threshold(std::int64_t low, std::int64_t high);

}  // namespace polycirc::host
