#include "clock.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <chrono>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "parts.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

/// In `shape`, 0 stands for any digit.
bool starts_like(std::string_view text, std::string_view shape) {
  return std::ranges::equal(text.substr(0, shape.size()), shape, [](char c, char wanted) {
    return wanted == '0' ? c >= '0' && c <= '9' : c == wanted;
  });
}

int digits_at(std::string_view text, std::size_t at, std::size_t count) {
  int number = 0;
  for (const char digit : text.substr(at, count)) number = 10 * number + (digit - '0');
  return number;
}

/// "Time (ms)", "time_ms" and "timeMs" all give "time" and "ms".
std::vector<std::string> words_of_name(std::string_view name) {
  std::vector<std::string> words(1);
  std::uint8_t before = 0;
  for (const std::uint8_t c : bytes_of(name)) {
    const bool is_part = c >= 0x80 || std::isalnum(c) != 0;
    if (!is_part || (std::isupper(c) != 0 && std::islower(before) != 0)) words.emplace_back();
    if (is_part) words.back() += static_cast<char>(std::tolower(c));
    before = c;
  }
  std::erase(words, "");
  return words;
}

std::optional<double> unit_named(std::string_view word) {
  static const std::map<std::string_view, double> units = {{"s", 1},
                                                           {"sec", 1},
                                                           {"secs", 1},
                                                           {"seconds", 1},
                                                           {"ms", 1e-3},
                                                           {"msec", 1e-3},
                                                           {"millis", 1e-3},
                                                           {"milliseconds", 1e-3},
                                                           {"us", 1e-6},
                                                           {"µs", 1e-6},
                                                           {"μs", 1e-6},
                                                           {"usec", 1e-6},
                                                           {"micros", 1e-6},
                                                           {"microseconds", 1e-6},
                                                           {"ns", 1e-9},
                                                           {"nanos", 1e-9},
                                                           {"nanoseconds", 1e-9}};
  const auto found = units.find(word);
  return found == units.end() ? std::nullopt : std::optional(found->second);
}

constexpr std::array clock_units = {1.0, 1e-3, 1e-6, 1e-9};

std::optional<double> unit_of(const Column& column) {
  for (const std::string& word : words_of_name(column.name())) {
    if (const auto unit = unit_named(word)) return unit;
  }
  return std::nullopt;
}

double quantile_of(std::vector<double>& values, double fraction) {
  const auto at = values.begin() +
                  static_cast<std::ptrdiff_t>(fraction * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

}  // namespace

std::optional<double> parse_date_time(std::string_view cell) {
  double seconds = 0;
  if (starts_like(cell, "0000-00-00") || starts_like(cell, "0000/00/00")) {
    const std::chrono::sys_days day =
        std::chrono::year(digits_at(cell, 0, 4)) / digits_at(cell, 5, 2) / digits_at(cell, 8, 2);
    seconds = 86400.0 * static_cast<double>(day.time_since_epoch().count());
    if (cell.size() == 10) return seconds;
    cell.remove_prefix(11);
  } else if (starts_like(cell, "0")) {
    // In any other date the day and the month are in doubt, so only the time after it is read.
    cell.remove_prefix(cell.substr(0, cell.find(':')).rfind(' ') + 1);
  }
  const std::size_t hour_digits = starts_like(cell, "0:00") ? 1 : 2;
  if (hour_digits == 2 && !starts_like(cell, "00:00")) return std::nullopt;
  seconds += 3600 * digits_at(cell, 0, hour_digits) + 60 * digits_at(cell, hour_digits + 1, 2);
  cell.remove_prefix(hour_digits + 3);
  if (starts_like(cell, ":00")) {
    const std::size_t end = std::min(cell.find_first_not_of("0123456789.,", 1), cell.size());
    const std::string_view text = cell.substr(1, end - 1);
    const auto part =
        text.find(',') == std::string_view::npos ? parse_number(text) : parse_decimal_comma(text);
    if (!part) return std::nullopt;
    seconds += *part;
    cell = trimmed(cell.substr(end));
  }
  if (cell.empty() || cell == "Z" || cell == "UTC") return seconds;
  if (!starts_like(cell, "+00") && !starts_like(cell, "-00")) return std::nullopt;
  const int minutes = cell.size() >= 5 && starts_like(cell.substr(cell.size() - 2), "00")
                          ? digits_at(cell, cell.size() - 2, 2)
                          : 0;
  return seconds - (cell[0] == '-' ? -60 : 60) * (60 * digits_at(cell, 1, 2) + minutes);
}

const char* unit_name(double seconds) {
  if (seconds >= 1e-3) return seconds == 1 ? "seconds" : "milliseconds";
  return seconds == 1e-6 ? "microseconds" : "nanoseconds";
}

bool is_named_for_time(std::string_view name) {
  const std::vector<std::string> words = words_of_name(name);
  return std::ranges::any_of(words, [&](const std::string& word) {
    // A short unit counts only alone, since "m/s" is no time.
    return word.starts_with("time") || word.ends_with("time") || word == "epoch" ||
           word == "elapsed" || (unit_named(word) && (word.size() > 4 || words.size() == 1));
  });
}

std::optional<Clock> Clock::in(const Column& column, bool holds_dates, bool first) {
  const bool is_named = holds_dates || is_named_for_time(column.name());
  const std::vector<std::string> words = words_of_name(column.name());
  // T may be a temperature, so it has to prove itself.
  const bool is_hinted = !words.empty() && (words[0] == "t" || words[0] == "ts");
  if (!is_named && !is_hinted && !first) return std::nullopt;

  Clock clock(column);
  std::vector<double> rises;
  std::size_t falls = 0;
  for (std::size_t row = 1; row < column.size(); ++row) {
    const double step = clock.step_at(row);
    if (step > 0 && std::isfinite(step)) rises.push_back(step);
    falls += step < 0 ? 1U : 0U;
  }
  if (rises.empty() || 4 * falls > rises.size()) return std::nullopt;
  clock.ticks_ = rises.size();
  clock.usual_step_ = quantile_of(rises, 0.5);
  // The second allows for samples that arrive in small bursts.
  clock.longest_step_ = std::max(2.5 * clock.usual_step_, 1.5 * quantile_of(rises, 0.9));

  // A clock that is coarser than the samples is measured from one tick to another.
  const bool is_coarse = 2 * rises.size() < column.size();
  bool has_ticked = false;
  double sum = 0;
  std::size_t steps = 0;
  std::size_t steady = 0;
  for (std::size_t row = 1, since = 0; row < column.size(); ++row) {
    const double step = clock.step_at(row);
    if (step == 0) continue;
    const std::size_t rows = row - std::exchange(since, row);
    const bool is_tick = !std::isnan(step) && !clock.jumps_at(row);
    if (is_tick && (has_ticked || !is_coarse)) {
      sum += step;
      steps += rows;
    }
    has_ticked = is_tick;
    steady += std::abs(step - clock.usual_step_) <= 0.5 * clock.usual_step_ ? 1U : 0U;
  }
  if (steps == 0) return std::nullopt;
  clock.mean_step_ = sum / static_cast<double>(steps);
  clock.is_steady_ = 10 * steady >= 9 * (column.size() - 1) && (is_hinted || steady >= 16);
  if (!std::isnormal(clock.mean_step_) || sum < 0 || (!is_named && !clock.is_steady_))
    return std::nullopt;

  if (is_named || is_hinted) clock.unit_ = holds_dates ? 1 : unit_of(column);
  return clock;
}

bool Clock::jumps_at(std::size_t row) const {
  const double step = step_at(row);
  return step > longest_step_ || step < -usual_step_;
}

std::optional<double> Clock::guess_unit(std::optional<double> expected_hz) const {
  for (const double unit : clock_units) {
    if (expected_hz && rates_agree(1 / (mean_step_ * unit), *expected_hz)) return unit;
  }
  for (const double unit : clock_units) {
    // As seconds since 1970 it is from 2001 to 2065, and gives a rate that a sensor may have.
    const double seconds = column_->number(0) * unit;
    if (seconds > 1e9 && seconds < 3e9 && mean_step_ * unit > 1e-5 && mean_step_ * unit < 900)
      return unit;
  }
  if (usual_step_ == 1 && mean_step_ > 0.95) return std::nullopt;
  if (usual_step_ < 1 || mean_step_ < 0.2) return 1;
  return usual_step_ <= 1e3 ? 1e-3 : usual_step_ <= 1e6 ? 1e-6 : 1e-9;
}

std::optional<double> Clock::mean_step(std::size_t first, std::size_t last) const {
  const double span = column_->number(last) - column_->number(first);
  if (span < 50 * longest_step_) return std::nullopt;
  return span / static_cast<double>(last - first);
}

}  // namespace polycirc::host
