#pragma once

#include <optional>
#include <string_view>

#include "data/dataset.hpp"

namespace polycirc::host {

/// Why a column says nothing about rows to come, if that is so: it is an id, a date or free text.
std::optional<std::string_view> reason_to_leave_out(const Column& column);

/// A column that tells when a row was logged, in a log whose labels come in long runs.
struct OrderLeak {
  std::string_view sign;
  /// If not, it may as well be a measurement that the rows are sorted by.
  bool is_likely = false;
};
std::optional<OrderLeak> leak_by_order(const Column& column, const Labels& labels);

/// Whether it is the label under another name, as `activity_id` is beside `activity`.
bool copies_label(const Column& column, const Labels& labels);
/// Warns of columns from which alone the label, or one class, can be read off.
void warn_of_leaks(const Dataset& data);

}  // namespace polycirc::host
