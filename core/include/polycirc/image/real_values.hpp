#pragma once

#include <algorithm>
#include <cmath>

#include "polycirc/image/feature.hpp"

// For a machine that has floating point and libm. Nothing else in core includes this.

namespace polycirc {

/// The code of a number, as the command line finds it. NaN is a missing value.
inline std::int64_t code_of(const Feature& coding, double value) {
  if (std::isnan(value)) return coding.missing_code;
  // Every step is exact for a code in range, so all machines agree.
  const double scaled = std::ldexp(value, coding.exponent);
  const double whole = std::floor(scaled);
  const double code = whole - static_cast<double>(coding.offset) + (scaled - whole >= 0.5 ? 1 : 0);
  return static_cast<std::int64_t>(std::clamp(code, static_cast<double>(coding.lowest_code()),
                                              static_cast<double>(coding.highest_code())));
}

}  // namespace polycirc
