#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "csv_records.hpp"
#include "data/dataset.hpp"
#include "data/names.hpp"

namespace polycirc::host {

inline constexpr std::array<std::string_view, 3> usual_label_names = {"label", "class", "target"};

/// What the columns of a text file are, by index.
struct ColumnPlan {
  bool has_header = false;
  std::vector<std::string> names;
  std::vector<std::size_t> features;
  std::optional<std::size_t> label;
  /// For training, by its place alone.
  bool label_is_guessed = false;
  std::optional<std::size_t> group;
  /// As in `Dataset`.
  std::set<std::string> trusted;
  std::map<std::string, FeatureType> types;
};

/// `sample` is the first records of `source`: at least one, and all of one size.
ColumnPlan plan_columns(std::span<const Record> sample, const std::string& source,
                        const DataRequest& request, const DataUse& use);
/// Only what the flags settle. Every column that they leave is a feature.
ColumnPlan plan_flagged_columns(std::span<const Record> sample, const std::string& source,
                                const DataRequest& request);

}  // namespace polycirc::host
