#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "polycirc/image/model.hpp"

// A model's rows and classes in words, for reports and for what is generated from it.

namespace polycirc::text {

/// "u8" to "i32".
std::string_view type_name(FeatureType type);

/// Where each feature starts in a row.
std::vector<std::uint32_t> feature_positions(const Model& model);
std::vector<std::string> feature_names(const Model& model);
/// The names in a section that has `end` after each, and empty ones up to `count`.
std::vector<std::string> listed_names(const Model& model, std::string_view tag,
                                      std::optional<std::size_t> count, char end = '\0');

inline constexpr std::string_view units_tag = "unit";
/// That of sound, which runs from -1 to 1 at every depth.
inline constexpr std::string_view full_scale_unit = "full scale";
/// The unit that training's files stated for each feature, and last for the label, or else empty.
std::vector<std::string> units(const Model& model);

/// The section that lists the columns which training left out.
inline constexpr std::string_view dropped_names_tag = "left";
/// One for each of `dropped_columns`. A model without that section numbers them from 1.
std::vector<std::string> dropped_names(const Model& model);
/// A model that has no names numbers its classes from 0.
std::vector<std::string> class_names(const Model& model);

/// The word of --task.
std::string_view task_name(Task task);

/// How a value becomes a feature's code: "value * 16 - 3", or its categories with their codes.
/// Names from the data pass through `escape`.
std::string coding_text(const Model& model, std::uint32_t feature,
                        std::string (*escape)(std::string_view));

std::vector<EncodedBit> encoded_bits(const Model& model);

}  // namespace polycirc::text
