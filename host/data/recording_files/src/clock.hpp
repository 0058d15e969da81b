#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "arrivals.hpp"
#include "data/column.hpp"

namespace polycirc::host {

// How times and their units are written.

struct TimeUnit {
  double seconds = 0;
  /// The first is its name.
  std::string_view spellings;
};

inline constexpr std::array<TimeUnit, 7> time_units = {
    {{1, "seconds second secs sec s"},
     {1e-3, "milliseconds millisecond millis msec ms"},
     {1e-6, "microseconds microsecond micros usec us µs μs"},
     {1e-9, "nanoseconds nanosecond nanos ns"},
     {60, "minutes minute mins min"},
     {3600, "hours hour hrs hr h"},
     {86400, "days day d"}}};

/// Of one of those.
std::string_view unit_name(double seconds);
/// The seconds in the last unit that it names.
std::optional<double> time_unit_in(std::string_view name);
/// Whether a word of this name is one such as "time" or "millis".
bool is_named_for_time(std::string_view name);

/// Seconds since 1970 for 2024-05-01T17:51:00.25Z and the like. A date or a time of day will do.
std::optional<double> parse_date_time(std::string_view cell);

/// What is known of a log, apart from its time column.
struct ClockHints {
  /// That of --rate, or else the model's.
  std::optional<double> rate_hz = {};
  /// The seconds that one unit of the time column stood for in training.
  std::optional<double> unit = {};
  /// The rows at which a label or a group changes, or that follow a blank line.
  std::vector<std::size_t> take_starts = {};
  bool windowed = false;
};

/// How sure a log's rate is.
enum class RateBasis : std::uint8_t {
  known,
  /// Its unit is only the likeliest.
  guessed,
  /// It is named for time, but goes up by one on each line, so it may only count them.
  counted
};

/// A column that tells when each sample was taken, or that counts them.
class Clock {
 public:
  /// Nothing unless the column behaves as a clock. One with no name for time must be `first`.
  /// `holds_dates` says that its numbers came from `parse_date_time`.
  static std::optional<Clock> in(const Column& column, bool holds_dates, bool first,
                                 const ClockHints& hints = {});

  [[nodiscard]] const std::string& name() const { return name_; }
  /// In its own unit, as if it never wrapped round. It is NaN for a row that has none.
  [[nodiscard]] double time(std::size_t row) const { return times_[row]; }
  /// Adds to all the times the rounds that give this row that one.
  void set_time(std::size_t row, double time);
  [[nodiscard]] const Arrivals& arrivals() const { return arrivals_.value(); }
  /// The number of rows at which it moves on.
  [[nodiscard]] std::size_t ticks() const { return ticks_; }
  [[nodiscard]] bool is_steady() const { return is_steady_; }

  /// Seconds in one unit. A plain count has none.
  [[nodiscard]] std::optional<double> unit() const { return unit_; }
  [[nodiscard]] RateBasis basis() const { return basis_; }

 private:
  explicit Clock(const Column& column);
  /// Adds a round to the time at each place where it has wrapped.
  void unwrap(double longest_step, const ClockHints& hints);
  void choose_unit(double usual_step, bool is_time, const ClockHints& hints);
  [[nodiscard]] double likeliest_unit(double usual_step, double mean_step) const;
  [[nodiscard]] std::optional<double> unit_for(double step, std::optional<double> rate_hz) const;
  [[nodiscard]] bool are_packets(const Bursts& bursts, const ClockHints& hints) const;

  std::string name_;
  std::vector<double> times_;
  std::optional<Arrivals> arrivals_;
  std::size_t ticks_ = 0;
  bool is_steady_ = false;
  std::optional<double> unit_;
  RateBasis basis_ = RateBasis::known;
};

}  // namespace polycirc::host
