#pragma once

#include <array>
#include <optional>
#include <string_view>

// How times and their units are written.

namespace polycirc::host {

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

}  // namespace polycirc::host
