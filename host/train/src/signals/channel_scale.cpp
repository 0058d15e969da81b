#include "sensor.hpp"

#include <algorithm>
#include <cmath>

#include "data/column.hpp"
#include "polycirc/random.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

/// A recording that saturates still has its shape, and one that rounds to zero has none. So the
/// scale gets finer while it would flatten many recordings. One class may be flat, since that tells
/// it apart.
int with_faint_ones_in_view(const Recordings& recordings, std::size_t channel, int exponent) {
  constexpr double fewest_codes = 4;
  const Labels& labels = recordings.labels.value();
  std::vector<double> peaks(recordings.all.size());
  for (std::size_t r = 0; r < peaks.size(); ++r) {
    const SampleValues& values = recordings.all[r].values;
    for (std::size_t i = channel; i < values.size(); i += recordings.channels.size())
      peaks[r] = std::max(peaks[r], std::abs(values[i]));
  }
  for (int finer = exponent;; ++finer) {
    std::vector<std::size_t> flat(labels.names.words().size());
    std::size_t all_flat = 0;
    for (std::size_t r = 0; r < peaks.size(); ++r) {
      if (peaks[r] == 0 || std::ldexp(peaks[r], finer) >= fewest_codes) continue;
      ++flat[labels.rows[r]];
      ++all_flat;
    }
    if (20 * (all_flat - std::ranges::max(flat)) > peaks.size()) continue;
    if (finer > exponent) {
      note(
          fmt::format("The recordings of {} differ in strength by more than 16 bits can hold, so "
                      "the strongest saturate.",
                      in_quotes(recordings.channels[channel])));
    }
    return finer;
  }
}

void tell_of_wild_value(const Recordings& recordings, std::size_t channel, ValueRange tame) {
  for (const Recording& recording : recordings.all) {
    for (std::size_t i = channel; i < recording.values.size(); i += recordings.channels.size()) {
      if (tame.holds(recording.values[i])) continue;
      return note(fmt::format(
          "{}: {} has {:g}, far from its usual {:g} to {:g}. Such values do not set its scale.",
          recording.place, in_quotes(recordings.channels[channel]), recording.values[i], tame.low,
          tame.high));
    }
  }
}

}  // namespace

ChannelValues values_of_channel(const Recordings& recordings, std::size_t channel) {
  constexpr std::size_t most_values = 1U << 18;
  std::size_t total = 0;
  for (std::size_t r = 0; r < recordings.all.size(); ++r) total += recordings.length_of(r);
  std::vector<double> values;
  Random random(0);
  for (const Recording& recording : recordings.all) {
    for (std::size_t i = channel; i < recording.values.size(); i += recordings.channels.size()) {
      if (random.below(static_cast<std::uint32_t>(total)) < most_values)
        values.push_back(recording.values[i]);
    }
  }
  std::ranges::sort(values);
  const ValueRange tame = tame_range(values);
  if (std::erase_if(values, [&](double value) { return !tame.holds(value); }) > 0)
    tell_of_wild_value(recordings, channel, tame);
  const std::size_t tail = values.size() / 2000;
  const double bulk = values[values.size() - 1 - tail] / 2 - values[tail] / 2;
  const double low = std::max(values.front(), values[tail] - 8 * bulk);
  const double high = std::min(values.back(), values[values.size() - 1 - tail] + 8 * bulk);
  return {std::move(values), {low, high}};
}

Feature fit_scale(const Recordings& recordings, std::span<const std::uint32_t> channels,
                  const ChannelValues& values, bool may_centre, bool is_watched) {
  const auto [low, high] = values.held;
  const auto exponent_for = [](double reach) { return reach > 0 ? 14 - std::ilogb(reach) : 0; };
  const auto on_grid = [&](int exponent) {
    return std::ranges::all_of(values.sorted, [&](double value) {
      return std::ldexp(value, exponent) == std::floor(std::ldexp(value, exponent));
    });
  };

  Feature coding{.type = FeatureType::i16};
  // The most negative code has no positive twin, so it must not count as a step further.
  int exponent = exponent_for(std::max(-low * (1 - 0x1p-16), high));
  const int centred = std::min(exponent_for(high / 2 - low / 2) - 1, exponent + 36);
  // A watched value may lie as far again beyond its extremes, and more, before it saturates.
  const int spare_bits = is_watched ? 2 : 1;
  const bool is_exact = on_grid(exponent);
  if (may_centre && high > low && centred > exponent + 2 && !is_exact) {
    exponent = centred + 1 - spare_bits;
    coding.offset = std::llround(std::ldexp(low / 2 + high / 2, exponent));
  } else if (is_watched && low == 0 && high == 0) {
    exponent = 8;  // nothing says how finely it may move
  } else if (is_exact && exponent >= 0 && exponent <= 7 && on_grid(0)) {
    exponent = 0;
  } else if (is_exact && exponent > 15 && exponent <= 22 && on_grid(15)) {
    exponent = 15;
  } else if (!is_exact || ((is_watched || channels.size() > 1) && on_grid(exponent - spare_bits))) {
    exponent -= spare_bits;  // leaves room for what training has not met
  }
  if (coding.offset == 0 && !on_grid(exponent) && channels.size() == 1)
    exponent = with_faint_ones_in_view(recordings, channels[0], exponent);
  coding.exponent = static_cast<std::int16_t>(exponent);
  return coding;
}

}  // namespace polycirc::host
