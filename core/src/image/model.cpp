#include "polycirc/image/model.hpp"

#include "image/sections.hpp"
#include "polycirc/require.hpp"

namespace polycirc {
namespace {

using detail::Bytes;
using detail::FeaturesSection;
using detail::find_section;
using detail::StringsSection;
using detail::Tag;

/// Rising, and each within the columns that they and the features make up.
bool are_dropped_columns(Bytes section, std::uint32_t features) {
  const std::size_t count = section.size() / 4;
  std::size_t least = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto column = detail::element<std::uint32_t>(section.data(), i);
    if (column < least || column >= features + count) return false;
    least = column + 1;
  }
  return true;
}

}  // namespace

Result<Model> Model::open(std::span<const std::uint8_t> bytes) {
  const Result<Pipeline> stages = Pipeline::open(bytes);
  if (!stages) return stages.status();
  Model model(*stages);
  model.features_ = find_section(bytes, Tag::features);
  model.column_names_ = find_section(bytes, Tag::column_names);
  model.class_names_ = find_section(bytes, Tag::class_names);

  const auto holds = [](Bytes names, std::uint64_t count) {
    return names.empty() || StringsSection(names).holds(count);
  };
  if (!holds(model.class_names_, model.class_count() + 1) ||
      !are_dropped_columns(find_section(bytes, Tag::dropped_columns), model.feature_count())) {
    return Status::malformed;
  }
  if (model.features_.empty())
    return model.column_names_.empty() ? Result(model) : Status::malformed;
  const Result<std::uint64_t> names = FeaturesSection(model.features_).check(model);
  if (!names) return names.status();
  return holds(model.column_names_, *names) ? Result(model) : Status::malformed;
}

std::uint32_t Model::feature_count() const {
  return FeaturesSection(features_).size();
}

Feature Model::feature(std::uint32_t index) const {
  return FeaturesSection(features_)[index];
}

ImageShape Model::image_shape() const {
  return FeaturesSection(features_).image_shape();
}

std::string_view Model::feature_name(std::uint32_t index) const {
  return StringsSection(column_names_)[index];
}

std::string_view Model::category_name(std::uint32_t feature, std::uint32_t code) const {
  require(code < FeaturesSection(features_)[feature].category_count);
  return StringsSection(column_names_)[FeaturesSection(features_).first_category(feature) + code];
}

IndexSpan Model::dropped_columns() const {
  const Bytes dropped = find_section(bytes(), Tag::dropped_columns);
  return {dropped.data(), dropped.size() / 4, 4};
}

std::string_view Model::label_name() const {
  return StringsSection(class_names_)[0];
}

std::string_view Model::class_name(std::uint32_t index) const {
  return StringsSection(class_names_)[index + 1];
}

}  // namespace polycirc
