#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "host/data/dataset.hpp"
#include "host/features/rows.hpp"

namespace polycirc::host {

inline constexpr unsigned max_thresholds = 255;
inline constexpr unsigned max_categories = 1024;

struct FittedEncoder {
  std::vector<NamedFeature> features;
  /// Every bit that a table may choose, in the order of the row.
  std::vector<EncodedBit> bits;
};

/// True for images whose pixels are bytes. They share one set of thresholds and keep every pixel.
bool has_pixels(const Dataset& data);

/// Chooses how to code each column. Those that can tell nothing are removed from `data`, with a
/// note.
FittedEncoder fit_encoder(Dataset& data, unsigned thresholds_per_feature);

/// Distinct names in their natural order: by value if all are numbers, and otherwise by bytes.
std::vector<std::string> in_natural_order(std::vector<std::string> names);

}  // namespace polycirc::host
