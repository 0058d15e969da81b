#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "polycirc/image/feature.hpp"
#include "polycirc/stages/pipeline.hpp"

namespace polycirc {

/// A checked view of a whole `.pcirc` file: its stages, and its description of the data.
class Model : public Pipeline {
 public:
  static Result<Model> open(std::span<const std::uint8_t> bytes);

  // A firmware image leaves the description out: there `feature_count` is zero and every name is
  // empty. Indices must be in range. With a `FrontEnd`, the features are the channels of a sample.

  [[nodiscard]] std::uint32_t feature_count() const;
  [[nodiscard]] Feature feature(std::uint32_t index) const;
  [[nodiscard]] ImageShape image_shape() const;
  [[nodiscard]] std::string_view feature_name(std::uint32_t index) const;
  [[nodiscard]] std::string_view category_name(std::uint32_t feature, std::uint32_t code) const;
  /// The columns that were offered for training and did not become features, by their places among
  /// all that were offered, rising. With them, data that has no names can still be matched.
  [[nodiscard]] IndexSpan dropped_columns() const;
  /// The name of the column that held the labels.
  [[nodiscard]] std::string_view label_name() const;
  [[nodiscard]] std::string_view class_name(std::uint32_t index) const;

 private:
  explicit Model(const Pipeline& stages) : Pipeline(stages) {}

  std::span<const std::uint8_t> features_;
  std::span<const std::uint8_t> column_names_;
  std::span<const std::uint8_t> class_names_;
};

}  // namespace polycirc
