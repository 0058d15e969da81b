#include "data/column.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "support/text.hpp"

namespace polycirc::host {

bool is_missing(std::string_view cell) {
  if (cell.size() > 4) return false;
  return std::ranges::find(missing_words, lower_case(cell)) != missing_words.end();
}

std::optional<double> parse_number(std::string_view cell) {
  if (cell.starts_with('+') && !cell.starts_with("+-")) cell.remove_prefix(1);
  double value = 0;
  const char* const last = cell.data() + cell.size();
  const auto [end, error] = std::from_chars(cell.data(), last, value);
  if (end != last || error == std::errc::invalid_argument || std::isnan(value)) return std::nullopt;
  // Too large or too small for a double: strtod gives the infinity or the zero.
  if (error != std::errc{}) return std::strtod(std::string(cell).c_str(), nullptr);
  return value;
}

std::optional<double> parse_decimal(std::string_view cell) {
  const std::size_t comma = cell.find(',');
  if (comma == std::string_view::npos) return parse_number(cell);
  return parse_number(std::string(cell).replace(comma, 1, 1, '.'));
}

std::optional<double> parse_grouped(std::string_view cell, char group_mark, char decimal_mark) {
  const std::size_t sign = cell.starts_with('-') || cell.starts_with('+') ? 1 : 0;
  const std::size_t end = std::min(cell.find(decimal_mark), cell.size());
  if (end < sign + 5 || (end - sign) % 4 == 0 || cell[sign] == '0') return std::nullopt;
  std::string plain(cell.substr(0, sign));
  for (std::size_t i = sign; i < end; ++i) {
    const bool between_groups = (end - i) % 4 == 0;
    if (between_groups ? cell[i] != group_mark : cell[i] < '0' || cell[i] > '9')
      return std::nullopt;
    if (!between_groups) plain += cell[i];
  }
  if (end < cell.size()) plain.append(1, '.').append(cell.substr(end + 1));
  return parse_number(plain);
}

std::optional<double> parse_any_number(std::string_view cell) {
  if (const auto number = parse_decimal(cell)) return number;
  if (const auto number = parse_grouped(cell, ',', '.')) return number;
  return parse_grouped(cell, '.', ',');
}

std::uint32_t Dictionary::add(std::string_view word) {
  const auto [entry, is_new] =
      indices_.try_emplace(std::string(word), static_cast<std::uint32_t>(words_.size()));
  if (is_new) words_.emplace_back(word);
  return entry->second;
}

std::optional<std::uint32_t> Dictionary::find(std::string_view word) const {
  const auto entry = indices_.find(std::string(word));
  if (entry == indices_.end()) return std::nullopt;
  return entry->second;
}

void Column::add_cell(std::string_view cell) {
  const std::optional<double> value = parse_number(cell);
  if (!value && !is_missing(cell)) {
    word_numbers_.resize(numbers_.size());
    word_numbers_.push_back(words_.add(cell) + 1);
  }
  add_number(value.value_or(std::nan("")));
}

void Column::add_number(double value) {
  numbers_.push_back(value);
}

void Column::set_number(std::size_t row, double value) {
  numbers_[row] = value;
  if (is_word(row)) word_numbers_[row] = 0;
}

Column Column::select(std::span<const std::uint32_t> rows) const {
  Column some(name_);
  some.unit_ = unit_;
  if (!pixels_.empty()) {
    some.pixels_.resize(rows.size());
    std::ranges::transform(rows, some.pixels_.begin(), [this](auto row) { return pixels_[row]; });
    return some;
  }
  for (const std::uint32_t row : rows) {
    if (is_word(row)) {
      some.add_cell(*text(row));
    } else {
      some.add_number(numbers_[row]);
    }
  }
  return some;
}

std::optional<std::string> Column::text(std::size_t row) const {
  if (is_word(row)) return words_.words()[word_numbers_[row] - 1];
  if (std::isnan(number(row))) return std::nullopt;
  return fmt::format("{}", number(row));
}

}  // namespace polycirc::host
