#pragma once

#include <cstddef>
#include <cstdint>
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

  [[nodiscard]] constexpr bool holds_at(std::int64_t code) const {
    return comparison == Comparison::greater ? code > threshold : code == threshold;
  }
  /// The definition, and the reference for `Encoder::encode`.
  [[nodiscard]] bool operator()(Row row) const {
    return holds_at(read_feature(row, position, type));
  }

  friend constexpr bool operator==(const EncodedBit&, const EncodedBit&) = default;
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
