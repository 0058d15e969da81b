#include "clock.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "data/names.hpp"
#include "data/recordings.hpp"

namespace polycirc::host {
namespace {

/// A way to count time from some date, and what it gives from about 2001 to 2065.
struct Calendar {
  double unit = 0;
  double low = 0;
  double high = 0;
  /// In seconds. A longer step would make a plain time, such as the seconds of a day, as likely.
  double longest_step = 0;
};

constexpr std::array<Calendar, 6> calendars = {{{1, 1e9, 3e9, 900},  // since 1970
                                                {1e-3, 1e12, 3e12, 900},
                                                {1e-6, 1e15, 3e15, 900},
                                                {1e-9, 1e18, 3e18, 900},
                                                {86400, 36'892, 60'268, 75},      // a spreadsheet's
                                                {86400, 730'852, 754'228, 75}}};  // MATLAB's

/// The first power of `base` that is over `span`.
double power_over(double base, double span) {
  double power = 1;
  while (power <= span) power *= base;
  return power;
}

}  // namespace

Clock::Clock(const Column& column) : name_(column.name()), times_(column.size()) {
  // Beyond this a number is no time, and differences could overflow.
  constexpr double most = 1e30;
  for (std::size_t row = 0; row < times_.size(); ++row)
    times_[row] = std::abs(column.number(row)) < most ? column.number(row) : std::nan("");
}

std::optional<Clock> Clock::in(const Column& column, bool holds_dates, bool first,
                               const ClockHints& hints) {
  const bool is_named = holds_dates || is_named_for_time(column.name());
  const std::vector<std::string> words = words_of_name(column.name());
  // T may be a temperature, so it has to prove itself.
  const bool is_hinted = !words.empty() && (words[0] == "t" || words[0] == "ts");
  if (!is_named && !is_hinted && !first) return std::nullopt;

  Clock clock(column);
  const auto step_at = [&](std::size_t row) { return clock.times_[row] - clock.times_[row - 1]; };
  std::vector<double> rises;
  std::size_t falls = 0;
  for (std::size_t row = 1; row < column.size(); ++row) {
    if (step_at(row) > 0) rises.push_back(step_at(row));
    falls += step_at(row) < 0 ? 1U : 0U;
  }
  if (rises.empty() || 4 * falls > rises.size()) return std::nullopt;
  clock.ticks_ = rises.size();
  const double usual = quantile_of(rises);
  clock.unwrap(std::max(2.5 * usual, 1.5 * quantile_of(rises, 0.99)), hints);

  // "Speed (m/s)" may be the first column, and rise.
  if (is_named || is_hinted || is_named_for_time(column.unit()))
    clock.unit_ = holds_dates ? 1 : time_unit_in(column.name() + ' ' + column.unit());
  const Arrivals& arrivals = clock.arrivals_.emplace(
      clock.times_, [&](const Bursts& bursts) { return clock.are_packets(bursts, hints); });
  std::size_t steady = 0;
  for (std::size_t row = 1; row < column.size(); ++row)
    steady += std::abs(step_at(row) - usual) <= usual / 2 ? 1U : 0U;
  clock.is_steady_ = (arrivals.come_in_packets() && 100 * falls < rises.size()) ||
                     (10 * steady >= 9 * (column.size() - 1) && (is_hinted || steady >= 16));
  if (!std::isnormal(arrivals.mean_step()) || arrivals.mean_step() < 0 ||
      (!is_named && !clock.is_steady_))
    return std::nullopt;
  if (!clock.unit_)
    clock.choose_unit(arrivals.come_in_packets() ? arrivals.mean_step() : usual,
                      is_named || is_hinted, hints);
  return clock;
}

void Clock::set_time(std::size_t row, double time) {
  if (std::isnan(times_[row])) return;
  const double rounds = std::round(time - times_[row]);
  for (double& each : times_) each += rounds;
}

void Clock::unwrap(double longest_step, const ClockHints& hints) {
  std::vector<std::size_t> falls;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (std::size_t row = 0; row < times_.size(); ++row) {
    low = std::fmin(low, times_[row]);
    high = std::fmax(high, times_[row]);
    if (row > 0 && times_[row - 1] - times_[row] > longest_step) falls.push_back(row);
  }
  // Takes of one length, each timed from its start, look the same. But those fill the file exactly.
  const bool fit_takes = times_.front() == low && std::ranges::includes(falls, hints.take_starts) &&
                         (times_.back() == high || !hints.take_starts.empty());
  for (const double round :
       {power_over(2, high - low), power_over(10, high - low), 60.0, 86400.0, 86400e3}) {
    const auto wraps = [&](std::size_t row) {
      const double step = times_[row] - times_[row - 1] + round;
      return step > 0 && step <= longest_step;
    };
    const bool is_byte = hints.windowed && round == 256;
    if ((fit_takes && !is_byte) || 4 * std::ranges::count_if(falls, wraps) <= 2 * std::ssize(falls))
      continue;
    std::erase_if(falls, std::not_fn(wraps));
    for (std::size_t row = 0, rounds = 0; row < times_.size(); ++row) {
      if (rounds < falls.size() && falls[rounds] == row) ++rounds;
      times_[row] += round * static_cast<double>(rounds);
    }
    return;
  }
}

std::optional<double> Clock::unit_for(double step, std::optional<double> rate_hz) const {
  for (const TimeUnit& unit : time_units) {
    if (rate_hz && unit_.value_or(unit.seconds) == unit.seconds &&
        rates_agree(1 / (step * unit.seconds), *rate_hz))
      return unit.seconds;
  }
  return std::nullopt;
}

double Clock::likeliest_unit(double usual_step, double mean_step) const {
  for (const auto [unit, low, high, longest_step] : calendars) {
    if (times_[0] > low && times_[0] < high && mean_step * unit > 1e-5 &&
        mean_step * unit < longest_step)
      return unit;
  }
  if (usual_step < 1 || mean_step < 0.2) return 1;
  return usual_step <= 1e3 ? 1e-3 : usual_step <= 1e6 ? 1e-6 : 1e-9;
}

void Clock::choose_unit(double usual_step, bool is_time, const ClockHints& hints) {
  const double step = arrivals().mean_step();
  const bool counts = usual_step == 1 && step > 0.95 && times_[0] < calendars[0].low;
  if (counts && !is_time) return;
  unit_ = unit_for(step, hints.rate_hz);
  if (unit_) return;
  // A rate much further than this from the model's more likely comes of another unit.
  constexpr double most_ratio = 32;
  const double ratio = step * hints.unit.value_or(0) * hints.rate_hz.value_or(0);
  if (ratio < most_ratio && ratio > 1 / most_ratio) {
    unit_ = hints.unit;
    return;
  }
  basis_ = counts ? RateBasis::counted : RateBasis::guessed;
  unit_ = likeliest_unit(usual_step, step);
}

/// A packet is unpacked in a moment, and more come soon. A take has a sensor's own, even steps.
bool Clock::are_packets(const Bursts& bursts, const ClockHints& hints) const {
  const double step = bursts.cycle / bursts.rows;
  const double inner_step = bursts.span / (bursts.rows - 1);
  if (unit_for(step, hints.rate_hz)) return true;
  if (bursts.are_even && unit_for(inner_step, hints.rate_hz)) return false;
  const double unit = unit_.value_or(likeliest_unit(step, step));
  if (bursts.span * unit > 0.5) return false;
  const bool is_sampled = bursts.are_even && (inner_step * unit > 2e-4 || bursts.rows > 128);
  return bursts.rows <= 16 ||
         (bursts.cycle * unit < 5 && 4 * bursts.span < bursts.cycle && !is_sampled);
}

}  // namespace polycirc::host
