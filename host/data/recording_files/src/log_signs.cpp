#include <algorithm>
#include <cmath>

#include "clock.hpp"
#include "data/recording_files.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

constexpr std::size_t rows_examined = 20'000;

/// The correlation of neighbouring rows, about the mean of their run. Sorting by class gives none.
double neighbours_correlation(const Column& column, std::span<const std::size_t> run_ends) {
  double products = 0;
  double squares = 0;
  for (std::size_t first = 0; const std::size_t end : run_ends) {
    double sum = 0;
    double count = 0;
    for (std::size_t row = first; row < end; ++row) {
      if (!std::isfinite(column.number(row))) continue;
      sum += column.number(row);
      ++count;
    }
    double before = 0;
    for (std::size_t row = first; row < end; ++row) {
      if (!std::isfinite(column.number(row))) continue;
      const double deviation = column.number(row) - sum / count;
      squares += deviation * deviation;
      products += deviation * std::exchange(before, deviation);
    }
    first = end;
  }
  return squares > 0 ? products / squares : 0;
}

/// Faster than a row a second, where one row is seldom a whole example.
bool is_steady_time(const Column& column, std::size_t rows) {
  Column times(column.name());
  for (std::size_t row = 0; row < rows; ++row) {
    const auto date =
        column.is_word(row) ? parse_date_time(column.text(row).value()) : std::nullopt;
    times.add_number(date.value_or(column.number(row)));
  }
  const std::optional<Clock> clock = Clock::in(times, column.is_word(0), false);
  return clock && clock->is_steady() && clock->unit() && clock->basis() != RateBasis::counted &&
         clock->arrivals().mean_step() * *clock->unit() < 1;
}

}  // namespace

void warn_if_log(const Dataset& data) {
  // A row of many columns is more likely the features of a window.
  constexpr std::size_t most_columns = 64;
  constexpr std::size_t shortest_run = 30;
  if (!data.labels || data.lines.empty() || data.features.size() > most_columns) return;
  const std::size_t rows = std::min(data.rows, rows_examined);
  std::vector<std::size_t> run_ends;
  for (std::size_t row = 1; row <= rows; ++row) {
    if (row == rows || data.labels->rows[row] != data.labels->rows[row - 1])
      run_ends.push_back(row);
  }
  if (rows < shortest_run * std::max<std::size_t>(run_ends.size(), 4)) return;

  bool has_time = false;
  std::size_t numeric = 0;
  std::size_t smooth = 0;
  for (const Column& column : data.features) {
    has_time = has_time || is_steady_time(column, rows);
    // An id, or a column by which the rows are sorted, is smooth too.
    std::size_t falls = 0;
    std::size_t rises = 0;
    for (std::size_t row = 1; row < rows; ++row) {
      falls += column.number(row) < column.number(row - 1) ? 1U : 0U;
      rises += column.number(row) > column.number(row - 1) ? 1U : 0U;
    }
    if (std::min(falls, rises) <= 2 * run_ends.size()) continue;
    ++numeric;
    smooth += neighbours_correlation(column, run_ends) > 0.7 ? 1U : 0U;
  }
  if (!has_time && 2 * smooth <= numeric) return;
  warn(fmt::format(
      "{} looks like a log of samples: its labels come in long runs, and {}. Each line is taken as "
      "an example. To classify stretches of the signal, add --window, such as --window 128.",
      data.source, has_time ? "it has a steady time column" : "each line is like the one before"));
}

}  // namespace polycirc::host
