#pragma once

#include <cstdint>
#include <span>

#include "polycirc/image/model.hpp"

namespace polycirc::host {

/// Whether its rows are images with a byte for each value.
inline bool takes_byte_pictures(const Model& model) {
  return model.image_shape() != ImageShape{} && model.row_bytes() == model.feature_count();
}

/// How a picture of bytes might have been taken otherwise.
struct PictureChange {
  /// In pixels. Those at the edge are repeated to fill the gap.
  int right = 0;
  int down = 0;
  bool is_mirrored = false;
  /// The contrast is changed about middle grey, and then the brightness about black.
  int gain_percent = 100;
  int contrast_percent = 100;

  /// The result is a line at a time, as `pixels` are, or a column at a time.
  void apply(ImageShape shape, std::span<const std::uint8_t> pixels,
             std::span<std::uint8_t> changed, bool by_columns = false) const;
};

}  // namespace polycirc::host
