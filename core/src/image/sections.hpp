#pragma once

// The contents of each section. Its reader and its writer share a file, so they change together.

#include <optional>
#include <string_view>

#include "image/container.hpp"
#include "polycirc/image/model_writer.hpp"

namespace polycirc::detail {

struct EncoderSection {
  static Result<Encoder> read(Bytes section);
  static Bytes groups_of(const Encoder& encoder) { return encoder.groups_; }
  static Status write(std::uint32_t row_bytes, std::span<const EncodedBit> bits, Writer& out);
  static void write(const PlaneEncoder& image, Writer& out);
};

inline constexpr Tag front_end_tag = tag_of("FRNT");
std::optional<FrontEnd> read_front_end(Bytes section);
void write_front_end(const FrontEnd& front_end, Writer& out);

Result<TableNetwork> read_tables(Bytes file, const Encoder& encoder);
void write_wiring(const TableNetwork& network, Writer& out);

Status read_learning_state(Bytes file, const TableNetwork& network, LearningState& state);
/// Writes whole sections, since it may take two.
void write_learning_state(const LearningState& state, Writer& out);

/// A list of strings. One with no bytes has every string empty.
class StringsSection {
 public:
  explicit StringsSection(Bytes section) : section_(section) {}

  [[nodiscard]] bool holds(std::uint64_t count) const;
  [[nodiscard]] std::string_view operator[](std::uint32_t index) const;

  static void write(std::span<const std::string_view> head, std::span<const std::string_view> tail,
                    Writer& out);

 private:
  Bytes section_;
};

/// One with no bytes has no features.
class FeaturesSection {
 public:
  explicit FeaturesSection(Bytes section) : section_(section) {}

  /// Returns the number of names that go with it.
  [[nodiscard]] Result<std::uint64_t> check(const Pipeline& model) const;
  [[nodiscard]] std::uint32_t size() const;
  [[nodiscard]] ImageShape image_shape() const;
  [[nodiscard]] Feature operator[](std::uint32_t index) const;
  /// Where a feature's categories start among the column names.
  [[nodiscard]] std::uint32_t first_category(std::uint32_t index) const;

  static void write(std::span<const Feature> features, ImageShape shape, Writer& out);

 private:
  [[nodiscard]] const std::uint8_t* record(std::uint32_t index) const;
  [[nodiscard]] std::uint32_t position(std::uint32_t index) const;
  [[nodiscard]] bool has_feature_for(const EncodedBit& bit) const;

  Bytes section_;
};

}  // namespace polycirc::detail
