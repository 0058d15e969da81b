#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "data/dataset.hpp"

namespace polycirc::host {

/// Stands for a label that is none of the classes.
inline constexpr std::uint32_t unknown_class = std::numeric_limits<std::uint32_t>::max();

/// Distinct names in their natural order: by value if all are numbers, and otherwise by bytes.
std::vector<std::string> in_natural_order(std::vector<std::string> names);

/// The classes to train on, in their natural order. There are at least two.
std::vector<std::string> fit_classes(const Dataset& data);

/// For messages about a row.
using PlaceOf = std::function<std::string(std::size_t)>;

/// Each row's label as a finite number. Any other label is refused.
std::vector<double> numbers_of(const Labels& labels, const PlaceOf& place_of);

/// For each row, 0 if its label is one of `normal`, and otherwise 1. With none given, the normal
/// label is 0, or failing that the word normal.
std::vector<std::uint32_t> anomaly_flags(const Labels& labels, std::span<const std::string> normal);
/// The rows that an anomaly model may learn from, out of so many, with a note of any others.
/// Unlabelled rows are all normal, and so are files whose names tell of no fault.
std::vector<std::uint32_t> normal_rows(const std::optional<Labels>& labels, std::size_t rows,
                                       std::span<const std::string> normal,
                                       const std::string& source);

/// The class of each row. A label matches by its spelling, or failing that by its value as a
/// number.
std::vector<std::uint32_t> class_indices(const Labels& labels,
                                         std::span<const std::string> classes);

/// The head starts that keep a model balanced while it learns from rows in the proportions of
/// `labels`. They are empty if the classes are near enough even to need none.
std::vector<std::uint32_t> balancing_head_starts(std::span<const std::uint32_t> labels,
                                                 std::size_t classes, std::uint32_t margin);

}  // namespace polycirc::host
