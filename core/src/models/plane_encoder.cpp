#include <algorithm>
#include <type_traits>

#include "bytes.hpp"
#include "polycirc/limits.hpp"
#include "polycirc/models/encoder.hpp"
#include "polycirc/models/slide.hpp"
#include "polycirc/require.hpp"

namespace polycirc {
namespace {

/// With a `stride` that is a constant, the compiler vectorises these loops.
template <class Code>
void encode_plane(const PlaneEncoder& image, const BitPlane& plane,
                  const std::uint8_t* __restrict row, auto stride, std::uint8_t* __restrict bits) {
  const std::size_t width = image.width;
  const std::size_t pixels = width * image.height;
  const auto threshold = static_cast<Code>(plane.threshold);
  const std::uint8_t* const codes = row + plane.channel * sizeof(Code);
  if (plane.contrast == Contrast::none) {
    for (std::size_t i = 0; i < pixels; ++i)
      bits[i] = detail::load<Code>(codes + i * stride) > threshold ? 1 : 0;
    return;
  }
  using Size = std::make_unsigned_t<Code>;
  const std::size_t apart = plane.looks_up() ? width : 1;
  const std::uint8_t* const higher = plane.looks_under() ? codes : codes + apart * stride;
  const std::uint8_t* const lower = plane.looks_under() ? codes + apart * stride : codes;
  for (std::size_t i = 0; i < pixels - apart; ++i) {
    const auto low = detail::load<Code>(lower + i * stride);
    const Code high = std::max(low, detail::load<Code>(higher + i * stride));
    const auto excess = static_cast<Size>(static_cast<Size>(high) - static_cast<Size>(low));
    bits[apart + i] = excess > static_cast<Size>(threshold) ? 1 : 0;
  }
  std::fill_n(bits, apart, 0);
  for (std::size_t i = 0; i < pixels && !plane.looks_up(); i += width) bits[i] = 0;
}

}  // namespace

Status PlaneEncoder::check() const {
  if (width == 0 || height == 0 || planes.empty()) return Status::malformed;
  if (type != FeatureType::u8 && type != FeatureType::i32) return Status::newer_format;
  if (std::max(width, height) > Slide::max_plane_side ||
      channels > limits::features / (width * height) ||
      planes.size() > limits::input_bits / (width * height))
    return Status::past_limit;
  for (const BitPlane& plane : planes) {
    if (plane.contrast > Contrast::under_above) return Status::newer_format;
    if (plane.channel >= channels || plane.threshold > highest(type) ||
        plane.threshold < (plane.contrast == Contrast::none ? lowest(type) : 0))
      return Status::malformed;
  }
  return Status::ok;
}

EncodedBit PlaneEncoder::bit(std::uint32_t index) const {
  const BitPlane& plane = planes[index / (width * height)];
  const std::uint32_t pixel = index % (width * height);
  const std::uint32_t own = pixel * pixel_bytes() + plane.channel * size_bytes(type);
  if (plane.contrast == Contrast::none) return {own, type, Comparison::greater, plane.threshold};
  const std::uint32_t apart =
      plane.looks_up() ? (pixel < width ? 0 : width) : (pixel % width == 0 ? 0 : 1);
  const std::uint32_t neighbour = own - apart * pixel_bytes();
  return {plane.looks_under() ? neighbour : own, type, Comparison::greater, plane.threshold,
          plane.looks_under() ? own : neighbour};
}

void PlaneEncoder::encode(Row row, std::span<std::uint8_t> bits) const {
  require(row.size() == row_bytes() && bits.size() == bit_count());
  for (std::uint8_t* next = bits.data(); const BitPlane& plane : planes) {
    if (type == FeatureType::i32) {
      encode_plane<std::int32_t>(*this, plane, row.data(), pixel_bytes(), next);
    } else if (channels == 1) {
      encode_plane<std::uint8_t>(*this, plane, row.data(), std::integral_constant<unsigned, 1>(),
                                 next);
    } else {
      encode_plane<std::uint8_t>(*this, plane, row.data(), channels, next);
    }
    next += std::size_t{width} * height;
  }
}

}  // namespace polycirc
