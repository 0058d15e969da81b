#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "data/dataset.hpp"
#include "polycirc/image/model.hpp"
#include "polycirc/image/real_values.hpp"

namespace polycirc::host {

/// A view of rows as every target receives them: integer codes, one row after another.
struct RowSpan {
  std::span<const std::uint8_t> bytes;
  std::size_t row_bytes = 1;
  /// Where each row starts, for windows that share their samples. Otherwise it is empty.
  std::span<const std::size_t> starts = {};

  [[nodiscard]] std::size_t size() const {
    return starts.empty() ? bytes.size() / row_bytes : starts.size();
  }
  [[nodiscard]] Row operator[](std::size_t row) const {
    return bytes.subspan(starts.empty() ? row * row_bytes : starts[row], row_bytes);
  }
  [[nodiscard]] RowSpan slice(std::size_t first, std::size_t count) const {
    if (!starts.empty() && count > 0) return {bytes, row_bytes, starts.subspan(first, count)};
    return {bytes.subspan(count == 0 ? 0 : first * row_bytes, count * row_bytes), row_bytes};
  }
};

struct Rows {
  std::vector<std::uint8_t> bytes;
  std::size_t row_bytes = 1;
  std::vector<std::size_t> starts = {};

  [[nodiscard]] RowSpan view() const { return {bytes, row_bytes, starts}; }
};

/// A feature with its names, as training makes it and a model stores it.
struct NamedFeature {
  std::string name;
  Feature coding;
  std::vector<std::string> categories;
};

std::vector<NamedFeature> features_of(const Model& model);

/// Codes each column of `data` by the feature in the same place.
Rows quantise(const Dataset& data, std::span<const NamedFeature> features);

}  // namespace polycirc::host
