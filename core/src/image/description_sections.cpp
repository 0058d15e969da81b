#include "image/sections.hpp"
#include "polycirc/limits.hpp"
#include "polycirc/require.hpp"
#include "polycirc/stages/layer.hpp"

namespace polycirc::detail {
namespace {

constexpr std::size_t features_header_bytes = 12;

/// Byte positions within a feature's record.
namespace field {
constexpr std::size_t type = 0;
constexpr std::size_t flags = 1;
constexpr std::size_t exponent = 2;
constexpr std::size_t position = 4;
constexpr std::size_t offset = 8;
constexpr std::size_t missing_code = 16;
constexpr std::size_t category_count = 20;
constexpr std::size_t first_category = 24;
constexpr std::uint32_t end = 28;
}  // namespace field

}  // namespace

bool StringsSection::holds(std::uint64_t count) const {
  Reader in(section_);
  if (in.word() != count) return false;
  const Bytes ends = in.array(static_cast<std::uint32_t>(count), 4);
  std::uint32_t length = 0;
  for (std::size_t i = 0; i < ends.size() / 4; ++i) {
    if (element<std::uint32_t>(ends.data(), i) < length) return false;
    length = element<std::uint32_t>(ends.data(), i);
  }
  in.array(length);
  return in.finished();
}

std::string_view StringsSection::operator[](std::uint32_t index) const {
  if (section_.empty()) return {};
  Reader in(section_);
  const Bytes ends = in.array(in.word(), 4);
  require(index < ends.size() / 4);
  const std::uint32_t start = index == 0 ? 0 : element<std::uint32_t>(ends.data(), index - 1);
  return {reinterpret_cast<const char*>(in.rest().data()) + start,
          element<std::uint32_t>(ends.data(), index) - start};
}

void StringsSection::write(std::span<const std::string_view> head,
                           std::span<const std::string_view> tail, Writer& out) {
  out.word(head.size() + tail.size());
  std::uint64_t end = 0;
  for (const auto strings : {head, tail}) {
    for (const std::string_view text : strings) out.word(end += text.size());
  }
  for (const auto strings : {head, tail}) {
    for (const std::string_view text : strings) {
      out.bytes({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
    }
  }
}

std::uint32_t FeaturesSection::size() const {
  return Reader(section_).word();
}

ImageShape FeaturesSection::image_shape() const {
  Reader in(section_);
  in.word();
  ImageShape shape{.width = in.word(), .height = in.word()};
  if (shape.width != 0 && shape.height != 0) shape.channels = size() / shape.width / shape.height;
  return shape;
}

const std::uint8_t* FeaturesSection::record(std::uint32_t index) const {
  require(index < size());
  return &section_[features_header_bytes + std::size_t{index} * field::end];
}

std::uint32_t FeaturesSection::position(std::uint32_t index) const {
  return load<std::uint32_t>(record(index) + field::position);
}

std::uint32_t FeaturesSection::first_category(std::uint32_t index) const {
  return load<std::uint32_t>(record(index) + field::first_category);
}

Feature FeaturesSection::operator[](std::uint32_t index) const {
  const std::uint8_t* const at = record(index);
  const auto type = static_cast<FeatureType>(at[field::type]);
  return {.type = type,
          .exponent = load<std::int16_t>(at + field::exponent),
          .offset = load<std::int64_t>(at + field::offset),
          .category_count = load<std::uint32_t>(at + field::category_count),
          .missing_code = read_feature({at, field::end}, field::missing_code, type),
          .reserves_missing_code = (at[field::flags] & 1U) != 0};
}

bool FeaturesSection::has_feature_for(const EncodedBit& bit) const {
  std::uint32_t low = 0;
  for (std::uint32_t high = size(); high - low > 1;) {
    const std::uint32_t middle = low + (high - low) / 2;
    (position(middle) <= bit.position ? low : high) = middle;
  }
  return position(low) == bit.position && (*this)[low].type == bit.type;
}

Result<std::uint64_t> FeaturesSection::check(const Pipeline& model) const {
  Reader in(section_);
  in.array(features_header_bytes);
  in.array(size(), field::end);
  if (!in.finished() || size() == 0) return Status::malformed;
  if (size() > limits::features) return Status::past_limit;
  const ImageShape shape = image_shape();
  if (shape != ImageShape{} &&
      std::uint64_t{shape.width} * shape.height * shape.channels != size()) {
    return Status::malformed;
  }

  // Those of a model that takes samples are the channels of one.
  const bool takes_samples = model.state_bytes() > 0 && !model.takes_lines();
  std::uint32_t row_bytes = 0;
  std::uint64_t names = size();
  for (std::uint32_t i = 0; i < size(); ++i) {
    if (record(i)[field::type] > static_cast<std::uint8_t>(FeatureType::i32)) {
      return Status::malformed;
    }
    const Feature feature = (*this)[i];
    if (position(i) != row_bytes || first_category(i) != names ||
        feature.category_count > feature.highest_code() ||
        (takes_samples && (feature.type != FeatureType::i16 || feature.category_count > 0))) {
      return Status::malformed;
    }
    row_bytes += size_bytes(feature.type);
    names += feature.category_count;
  }
  if (takes_samples) {
    const bool matches = row_bytes == model.step_bytes() && shape == ImageShape{};
    return matches ? Result(names) : Status::malformed;
  }
  if (model.takes_lines()) {
    const auto lines = load<PictureLines>(model.section(PictureLines::tag).data());
    const bool matches =
        row_bytes == size() && shape == ImageShape{lines.width, lines.height, lines.channels};
    return matches ? Result(names) : Status::malformed;
  }
  const Encoder& encoder = model.encoder();
  if (row_bytes != encoder.row_bytes()) return Status::malformed;
  if (const std::optional<PlaneEncoder> image = encoder.planes()) {
    // Without its front end, a spectrogram is not called an image.
    bool matches =
        shape == ImageShape{} || shape == ImageShape{image->width, image->height, image->channels};
    for (std::uint32_t i = 0; i < size(); ++i) matches = matches && (*this)[i].type == image->type;
    return matches ? Result(names) : Status::malformed;
  }
  for (std::uint32_t i = 0; i < encoder.bit_count(); ++i) {
    if (!has_feature_for(encoder.bit(i))) return Status::malformed;
  }
  return names;
}

void FeaturesSection::write(std::span<const Feature> features, ImageShape shape, Writer& out) {
  out.word(features.size());
  out.word(shape.width);
  out.word(shape.height);
  std::uint64_t position = 0;
  std::uint64_t names = features.size();
  for (const Feature& feature : features) {
    out.integer(static_cast<std::uint8_t>(feature.type), 1);
    out.integer(feature.reserves_missing_code ? 1 : 0, 1);
    out.integer(static_cast<std::uint16_t>(feature.exponent), 2);
    out.word(position);
    out.integer(static_cast<std::uint64_t>(feature.offset), 8);
    out.word(static_cast<std::uint64_t>(feature.missing_code));
    out.word(feature.category_count);
    out.word(names);
    position += size_bytes(feature.type);
    names += feature.category_count;
  }
}

}  // namespace polycirc::detail
