#pragma once

#include <cstdint>

#include "polycirc/models/encoder.hpp"

namespace polycirc {

/// How one column of the data becomes an integer code in a row.
///
/// A number's code is `round(value * 2^exponent) - offset`, with halves rounded up, held within
/// [lowest_code(), highest_code()]. A power of two makes the product exact on any machine, and lets
/// a device with fixed-point readings use a shift.
///
/// A category's code is its index, and `category_count` stands for one that training never met.
struct Feature {
  FeatureType type = FeatureType::u8;
  std::int16_t exponent = 0;
  std::int64_t offset = 0;
  /// Zero for a number.
  std::uint32_t category_count = 0;
  /// The code of a missing value. If training met any, it is the type's highest and nothing else
  /// uses it. Otherwise it is the training median, or for a category, `category_count`.
  std::int64_t missing_code = 0;
  bool reserves_missing_code = false;

  [[nodiscard]] constexpr std::int64_t lowest_code() const { return lowest(type); }
  [[nodiscard]] constexpr std::int64_t highest_code() const {
    return highest(type) - (reserves_missing_code ? 1 : 0);
  }

  friend constexpr bool operator==(const Feature&, const Feature&) = default;
};

/// The shape of rows that are images, in row-major order; zeros otherwise.
struct ImageShape {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  /// Those of a pixel lie together, as red, green and blue do.
  std::uint32_t channels = 1;

  friend constexpr bool operator==(const ImageShape&, const ImageShape&) = default;
};

}  // namespace polycirc
