#include "clock.hpp"

#include <algorithm>
#include <chrono>

#include "data/column.hpp"
#include "data/names.hpp"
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

std::optional<double> unit_named(const std::string& word) {
  for (const TimeUnit& unit : time_units) {
    if (!has_digit(word) && has_word(word, unit.spellings)) return unit.seconds;
  }
  return std::nullopt;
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
    const std::optional<double> part = parse_decimal(cell.substr(1, end - 1));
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

std::string_view unit_name(double seconds) {
  const std::string_view spellings =
      std::ranges::find(time_units, seconds, &TimeUnit::seconds)->spellings;
  return spellings.substr(0, spellings.find(' '));
}

std::optional<double> time_unit_in(std::string_view name) {
  const std::vector<std::string> words = words_of_name(name);
  for (std::size_t w = words.size(); w-- > 0;) {
    const bool is_time_of_day = w > 0 && words[w - 1] == "of" && words[w] == "day";
    if (const auto unit = unit_named(words[w]); unit && !is_time_of_day) return unit;
  }
  return std::nullopt;
}

bool is_named_for_time(std::string_view name) {
  const std::vector<std::string> words = words_of_name(name);
  return std::ranges::any_of(words, [&](const std::string& word) {
    if (word.starts_with("time") || word.ends_with("time") || word == "epoch" || word == "elapsed")
      return true;
    // "m/s" is no time, and "h" or "min" may be a measurement.
    const std::optional<double> unit = unit_named(word);
    return unit && (word.size() > 4 || (words.size() == 1 && (*unit <= 1 || word == "days")));
  });
}

}  // namespace polycirc::host
