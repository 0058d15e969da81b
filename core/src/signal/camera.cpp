#include "polycirc/signal/camera.hpp"

#include <algorithm>

#include "polycirc/require.hpp"

namespace polycirc {

FrameScaler::FrameScaler(const CameraFrame& frame, ImageShape picture,
                         std::span<std::uint64_t> sums)
    : frame_(frame), picture_(picture), sums_(sums) {
  require(frame.covers(picture) && sums.size() == std::size_t{picture.width} * picture.channels);
  std::ranges::fill(sums, 0);
}

std::array<std::uint32_t, 3> FrameScaler::pixel(std::span<const std::uint8_t> line,
                                                std::size_t x) const {
  using enum PixelFormat;
  const PixelFormat format = frame_.format;
  const std::size_t swap = format == rgb565_swapped || format == yuv422_swapped ? 1 : 0;
  const auto byte = [&](std::size_t at) -> std::uint32_t { return line[at ^ swap]; };
  if (format == grey) return {byte(x), byte(x), byte(x)};
  std::array<std::uint32_t, 3> colour = {};
  if (format == rgb888) {
    colour = {byte(3 * x), byte(3 * x + 1), byte(3 * x + 2)};
  } else if (format < yuv422) {
    // A field's high bits are repeated below it, so that white stays white.
    const std::uint32_t word = byte(2 * x) << 8 | byte(2 * x + 1);
    colour = {(word >> 11) * 33 >> 2, (word >> 5 & 63) * 65 >> 4, (word & 31) * 33 >> 2};
  } else {
    if (picture_.channels == 1) return {byte(2 * x)};
    // JFIF's conversion, in 256ths.
    const int luma = static_cast<int>(256 * byte(2 * x) + 128);
    const int u = static_cast<int>(byte(x / 2 * 4 + 1)) - 128;
    const int v = static_cast<int>(byte(x / 2 * 4 + 3)) - 128;
    const auto held = [](int level) {
      return static_cast<std::uint32_t>(std::clamp(level, 0, 0xFFFF) >> 8);
    };
    colour = {held(luma + 359 * v), held(luma - 88 * u - 183 * v), held(luma + 454 * u)};
  }
  // These are the weights by which the host's decoder makes a colour file grey.
  if (picture_.channels == 1) colour[0] = (77 * colour[0] + 150 * colour[1] + 29 * colour[2]) >> 8;
  return colour;
}

bool FrameScaler::take(std::span<const std::uint8_t> frame_line,
                       std::span<std::uint8_t> picture_line) {
  require(frame_line.size() == frame_.line_bytes() && picture_line.size() == sums_.size());
  const std::uint64_t area = std::uint64_t{frame_.width} * frame_.height;
  const std::uint32_t down = std::min(picture_.height, frame_.height - covered_);
  const bool completes = covered_ + down == frame_.height;
  covered_ = completes ? picture_.height - down : covered_ + down;

  std::array<std::uint64_t, 3> cell = {};
  std::uint32_t filled = 0;
  for (std::size_t x = 0, at = 0; x < frame_.width; ++x) {
    const std::array<std::uint32_t, 3> values = pixel(frame_line, x);
    const std::uint32_t across = std::min(picture_.width, frame_.width - filled);
    for (std::size_t c = 0; c < picture_.channels; ++c)
      cell[c] += std::uint64_t{values[c]} * across;
    filled += across;
    if (filled < frame_.width) continue;
    filled = picture_.width - across;
    for (std::size_t c = 0; c < picture_.channels; ++c, ++at) {
      sums_[at] += cell[c] * down;
      if (completes) {
        picture_line[at] = static_cast<std::uint8_t>((sums_[at] + area / 2) / area);
        sums_[at] = cell[c] * covered_;
      }
      cell[c] = std::uint64_t{values[c]} * filled;
    }
  }
  return completes;
}

}  // namespace polycirc
