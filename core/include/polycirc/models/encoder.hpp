#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "polycirc/status.hpp"

namespace polycirc {

/// A row is its features one after another, each a little-endian integer, with no padding.
using Row = std::span<const std::uint8_t>;

enum class FeatureType : std::uint8_t { u8, i8, u16, i16, u32, i32 };

[[nodiscard]] constexpr unsigned size_bytes(FeatureType type) {
  return 1U << (static_cast<unsigned>(type) / 2);
}
[[nodiscard]] constexpr bool is_signed(FeatureType type) {
  return static_cast<unsigned>(type) % 2 == 1;
}
[[nodiscard]] constexpr std::int64_t lowest(FeatureType type) {
  return is_signed(type) ? -(std::int64_t{1} << (8 * size_bytes(type) - 1)) : 0;
}
[[nodiscard]] constexpr std::int64_t highest(FeatureType type) {
  return lowest(type) + (std::int64_t{1} << (8 * size_bytes(type))) - 1;
}

/// The feature of that type which starts at byte `position` of a row.
[[nodiscard]] std::int64_t read_feature(Row row, std::size_t position, FeatureType type);
/// `code` must be in the type's range.
void write_feature(std::span<std::uint8_t> row, std::size_t position, FeatureType type,
                   std::int64_t code);

enum class Comparison : std::uint8_t { greater, equal };

/// One input bit of a network: a feature compared with a constant.
struct EncodedBit {
  /// The feature's first byte in the row.
  std::uint32_t position = 0;
  FeatureType type = FeatureType::u8;
  Comparison comparison = Comparison::greater;
  std::int64_t threshold = 0;
  /// The position of another feature of that type, whose code is first subtracted. Such a bit is
  /// always `greater`, with a threshold that is not negative.
  std::optional<std::uint32_t> minus = {};

  [[nodiscard]] constexpr bool holds_at(std::int64_t code) const {
    return comparison == Comparison::greater ? code > threshold : code == threshold;
  }
  /// The definition, and the reference for `Encoder::encode`.
  [[nodiscard]] bool operator()(Row row) const {
    return holds_at(read_feature(row, position, type) -
                    (minus ? read_feature(row, *minus, type) : 0));
  }

  friend constexpr bool operator==(const EncodedBit&, const EncodedBit&) = default;
};

/// What a plane compares with its threshold: a pixel's own code, or by how much that is over or
/// under its neighbour's. A pixel at the edge is its own neighbour.
enum class Contrast : std::uint16_t { none, over_left, under_left, over_above, under_above };

/// A bit for every pixel of an image. This is also its record in a model file.
struct BitPlane {
  std::uint16_t channel = 0;
  Contrast contrast = Contrast::none;
  std::int32_t threshold = 0;

  [[nodiscard]] constexpr bool looks_up() const { return contrast >= Contrast::over_above; }
  [[nodiscard]] constexpr bool looks_under() const {
    return contrast == Contrast::under_left || contrast == Contrast::under_above;
  }
  friend constexpr bool operator==(const BitPlane&, const BitPlane&) = default;
};

/// The encoder for sliding tables, which treats all pixels alike. A row is an image, a line at a
/// time, with each pixel's channels together. The bits are a plane after another.
struct PlaneEncoder {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t channels = 1;
  /// It is u8, or i32 for the measures of a front end.
  FeatureType type = FeatureType::u8;
  std::span<const BitPlane> planes = {};

  /// All that follows needs this to pass, as a model's has.
  [[nodiscard]] Status check() const;
  [[nodiscard]] constexpr std::uint32_t pixel_bytes() const { return channels * size_bytes(type); }
  [[nodiscard]] constexpr std::uint32_t row_bytes() const { return width * height * pixel_bytes(); }
  [[nodiscard]] constexpr std::uint32_t bit_count() const {
    return width * height * static_cast<std::uint32_t>(planes.size());
  }
  [[nodiscard]] EncodedBit bit(std::uint32_t index) const;
  /// Writes one byte, 0 or 1, for each bit. The sizes must be right.
  void encode(Row row, std::span<std::uint8_t> bits) const;
};

namespace detail {
struct EncoderSection;
}

/// Turns a row into a network's input bits. It is a view into a model's bytes.
class Encoder {
 public:
  [[nodiscard]] std::uint32_t row_bytes() const { return row_bytes_; }
  [[nodiscard]] std::uint32_t bit_count() const { return bit_count_; }
  /// `index` must be less than `bit_count()`.
  [[nodiscard]] EncodedBit bit(std::uint32_t index) const;
  /// The same bits as planes, if the tables slide.
  [[nodiscard]] std::optional<PlaneEncoder> planes() const;

  /// Writes one byte, 0 or 1, for each bit.
  Status encode(Row row, std::span<std::uint8_t> bits) const;

 private:
  friend struct detail::EncoderSection;
  Encoder() = default;

  std::uint32_t row_bytes_ = 0;
  std::uint32_t bit_count_ = 0;
  std::span<const std::uint8_t> groups_;
};

}  // namespace polycirc
