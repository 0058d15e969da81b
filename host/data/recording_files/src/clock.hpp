#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "data/column.hpp"

namespace polycirc::host {

/// Seconds since 1970 for 2024-05-01T17:51:00.25Z and the like. A date or a time of day will do.
std::optional<double> parse_date_time(std::string_view cell);

/// A column that tells when each sample was taken, or that counts them.
class Clock {
 public:
  /// Nothing unless the column behaves as a clock. One with no name for time must be `first`.
  /// `holds_dates` says that its numbers came from `parse_date_time`.
  static std::optional<Clock> in(const Column& column, bool holds_dates, bool first);

  [[nodiscard]] const Column& column() const { return *column_; }
  /// Whether time jumps, forwards or back, between the row before and this one.
  [[nodiscard]] bool jumps_at(std::size_t row) const;
  /// The number of rows at which it moves on.
  [[nodiscard]] std::size_t ticks() const { return ticks_; }
  [[nodiscard]] bool is_steady() const { return is_steady_; }
  /// In its own unit, without the jumps.
  [[nodiscard]] double mean_step() const { return mean_step_; }

  /// Seconds in one unit, if its name or its values say.
  [[nodiscard]] std::optional<double> stated_unit() const { return unit_; }
  /// The unit that gives the expected rate, or else a likely one. A plain count has none.
  [[nodiscard]] std::optional<double> guess_unit(std::optional<double> expected_hz) const;
  /// Over the rows from `first` to `last`, if they are enough for jitter not to matter.
  [[nodiscard]] std::optional<double> mean_step(std::size_t first, std::size_t last) const;

 private:
  explicit Clock(const Column& column) : column_(&column) {}
  [[nodiscard]] double step_at(std::size_t row) const {
    return column_->number(row) - column_->number(row - 1);
  }

  const Column* column_;
  std::size_t ticks_ = 0;
  bool is_steady_ = false;
  double usual_step_ = 0;
  double longest_step_ = 0;
  double mean_step_ = 0;
  std::optional<double> unit_;
};

/// Of a unit that a clock gave.
const char* unit_name(double seconds);

/// Whether a word of this name is one such as "time" or "millis".
bool is_named_for_time(std::string_view name);

}  // namespace polycirc::host
