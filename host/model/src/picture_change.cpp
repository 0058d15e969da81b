#include "model/picture_change.hpp"

#include <algorithm>
#include <array>

namespace polycirc::host {

void PictureChange::apply(ImageShape shape, std::span<const std::uint8_t> pixels,
                          std::span<std::uint8_t> changed, bool by_columns) const {
  std::array<std::uint8_t, 256> lit = {};
  for (int level = 0; std::uint8_t & to : lit) {
    const int hundredths = 128 * 100 + (level++ - 128) * contrast_percent;
    to = static_cast<std::uint8_t>(std::clamp((hundredths * gain_percent + 5000) / 10'000, 0, 255));
  }
  const auto within = [](std::size_t place, int moved, std::size_t side) {
    return static_cast<std::size_t>(std::clamp<std::ptrdiff_t>(
        static_cast<std::ptrdiff_t>(place) - moved, 0, static_cast<std::ptrdiff_t>(side) - 1));
  };
  const std::size_t width = shape.width;
  const std::size_t height = shape.height;
  const std::size_t channels = shape.channels;
  for (std::size_t y = 0; y < height; ++y) {
    const std::uint8_t* const line = &pixels[within(y, down, height) * width * channels];
    for (std::size_t x = 0; x < width; ++x) {
      const std::uint8_t* const from =
          line + within(is_mirrored ? width - 1 - x : x, right, width) * channels;
      std::uint8_t* const to = &changed[(by_columns ? x * height + y : y * width + x) * channels];
      for (std::size_t c = 0; c < channels; ++c) to[c] = lit[from[c]];
    }
  }
}

}  // namespace polycirc::host
