#include "sensor.hpp"

#include <cmath>

#include "../ranges.hpp"
#include "data/names.hpp"
#include "mounting.hpp"
#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

double median_of(const ChannelValues& values) {
  return values.sorted[values.sorted.size() / 2];
}

bool is_whole(const ChannelValues& values) {
  return std::ranges::all_of(values.sorted,
                             [](double value) { return value == std::floor(value); });
}

std::vector<Axes> vectors_as_listed(std::span<const std::string> listed,
                                    const Recordings& recordings) {
  if (listed.size() % 3 != 0)
    throw InputError("--vector takes three channels, as in ax,ay,az, or the word none.");
  std::vector<Axes> vectors(listed.size() / 3);
  std::set<std::uint32_t> used;
  for (std::size_t i = 0; i < listed.size(); ++i) {
    const std::uint32_t channel =
        named_by("--vector", listed[i], recordings.channels, recordings.source);
    if (!used.insert(channel).second)
      throw InputError("--vector names {} twice. Name each channel once.", in_quotes(listed[i]));
    vectors[i / 3].at(i % 3) = channel;
  }
  return vectors;
}

class SensorFitter {
 public:
  SensorFitter(const Recordings& recordings, const TrainOptions& options)
      : recordings_(recordings),
        options_(options),
        declared_(declared_ranges(options, recordings.channels, recordings.source)),
        sensor_{{},
                std::vector<Feature>(declared_.size()),
                std::vector<Sensor::Channel>(declared_.size())} {}

  /// One that was only guessed from its names is passed over, with a note, if it cannot be one.
  void add_vector(const Axes& axes, bool is_asked) {
    std::array<ChannelValues, 3> values;
    std::optional<ValueRange> declared;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < 3; ++i) {
      values.at(i) = values_of(axes.at(i));
      names.push_back(recordings_.channels[axes.at(i)]);
      if (const std::optional<ValueRange> own = declared_[axes.at(i)]) {
        declared = {std::min(own->low, declared.value_or(*own).low),
                    std::max(own->high, declared.value_or(*own).high)};
      }
    }
    // The user may know that a sensor with no bias lies along its diagonal.
    if (const std::string_view flaw = flaw_of(axes, values, declared || is_asked); !flaw.empty()) {
      if (is_asked) throw InputError("--vector: {} {}", some_names(names), flaw);
      return note(
          fmt::format("Not taking {} for a vector, since they {}", some_names(names), flaw));
    }

    const double zero = options_.layout != nullptr ? zero_of(options_.layout->feature(axes[0]))
                        : declared                 ? declared->low / 2 + declared->high / 2
                                                   : 0;
    const double length = longest(axes, values, zero);
    const Feature coding =
        options_.layout != nullptr
            ? options_.layout->feature(axes[0])
            : fit_vector(axes, values, zero, declared ? declared->high - zero : length);
    // A tilt of 7 degrees moves an axis by up to an eighth of the length.
    const double tolerance =
        std::ldexp(std::hypot(median_of(values[0]) - zero, median_of(values[1]) - zero,
                              median_of(values[2]) - zero),
                   coding.exponent) /
        8;
    for (const std::uint32_t axis : axes) {
      sensor_.codings[axis] = coding;
      sensor_.channels[axis] = {.tolerance = as_code(tolerance), .is_axis = true};
    }
    sensor_.vectors.push_back(axes);
    if (options_.task == Task::classify)
      sensor_.spread_degrees =
          std::max(sensor_.spread_degrees, spread_degrees(recordings_, axes, zero));
  }

  /// The other channels stand alone.
  Sensor finish() && {
    for (std::uint32_t c = 0; c < declared_.size(); ++c) {
      if (sensor_.channels[c].is_axis) continue;
      ChannelValues values = values_of(c);
      const auto [low, high] = values.held;
      values.held = declared_[c].value_or(values.held);
      const Feature& coding = sensor_.codings[c] =
          options_.layout != nullptr ? options_.layout->feature(c)
                                     : fit_scale(recordings_, {&c, 1}, values, /*may_centre=*/true,
                                                 options_.checks_ranges());
      const double level = median_of(values);
      const bool is_biased = has_bias(low, high);
      // A tenth of its level, unless that is far more than it ever swings.
      sensor_.channels[c] = {
          .pivot = static_cast<std::int32_t>(is_biased ? code_of(coding, level) : 0),
          .doubt = is_biased ? as_code(std::ldexp(high / 2 - low / 2, coding.exponent)) : 0,
          .tolerance = as_code(
              std::ldexp(std::min(std::abs(level) / 10, 3 * (high - low)), coding.exponent))};
    }
    return std::move(sensor_);
  }

 private:
  static std::int32_t as_code(double size) {
    return static_cast<std::int32_t>(std::min(std::round(size), double{highest(FeatureType::i16)}));
  }

  [[nodiscard]] ChannelValues values_of(std::uint32_t channel) const {
    ChannelValues values = values_of_channel(recordings_, channel);
    if (const std::optional<ValueRange> declared = declared_[channel]) {
      RangeTally tally{*declared};
      for (const double value : values.sorted) tally.add(value);
      tally.check(recordings_.channels[channel], recordings_.source);
    }
    return values;
  }

  /// Why those channels cannot be turned together, or nothing.
  [[nodiscard]] std::string_view flaw_of(const Axes& axes, std::span<const ChannelValues> values,
                                         bool has_known_zero) const {
    const auto [lowest_level, highest_level] =
        std::minmax({median_of(values[0]), median_of(values[1]), median_of(values[2])});
    for (const std::uint32_t axis : axes) {
      if (recordings_.unit_of(axis) != recordings_.unit_of(axes[0])) return "have different units.";
      if (options_.layout == nullptr) continue;
      const Feature own = options_.layout->feature(axis);
      const Feature first = options_.layout->feature(axes[0]);
      if (own.exponent != first.exponent || own.offset != first.offset ||
          (own.offset != 0 && !states_vectors(*options_.layout)))
        return "have different scales in --layout-from. Train without it to give them one.";
      has_known_zero = has_known_zero || own.offset != 0;
    }
    const auto is_counts = [](const ChannelValues& axis) {
      return axis.sorted.front() > 0 && is_whole(axis);
    };
    if (!has_known_zero && 4 * lowest_level > 3 * highest_level &&
        std::ranges::all_of(values, is_counts))
      return "seem to have a converter's bias. Give --range, whose middle is then their zero.";
    return {};
  }

  /// Any axis may come to have all of it.
  [[nodiscard]] double longest(const Axes& axes, std::span<const ChannelValues> values,
                               double zero) const {
    double most = 0;
    for (const Recording& recording : recordings_.all) {
      for (std::size_t at = 0; at < recording.values.size(); at += declared_.size()) {
        std::array<double, 3> parts = {};
        for (std::size_t i = 0; i < 3; ++i)
          parts.at(i) = std::clamp(recording.values[at + axes.at(i)], values[i].held.low,
                                   values[i].held.high) -
                        zero;
        most = std::max(most, std::hypot(parts[0], parts[1], parts[2]));
      }
    }
    return most;
  }

  [[nodiscard]] Feature fit_vector(const Axes& axes, std::span<const ChannelValues> values,
                                   double zero, double reach) const {
    const bool are_counts = std::ranges::all_of(values, is_whole);
    if (are_counts) zero = std::ceil(zero);
    ChannelValues all;
    double furthest = 0;
    for (const ChannelValues& axis : values) {
      for (const double value : axis.sorted) all.sorted.push_back(value - zero);
      furthest = std::max({furthest, zero - axis.held.low - 1, axis.held.high - zero});
    }
    // A converter of 16 bits cannot give more, however it is turned.
    constexpr double full_scale = highest(FeatureType::i16);
    if (are_counts && furthest <= full_scale) reach = std::min(reach, full_scale);
    all.held = {-reach, reach};
    Feature coding =
        fit_scale(recordings_, axes, all, /*may_centre=*/false, options_.checks_ranges());
    coding.offset = std::llround(std::ldexp(zero, coding.exponent));
    return coding;
  }

  const Recordings& recordings_;
  const TrainOptions& options_;
  std::vector<std::optional<ValueRange>> declared_;
  Sensor sensor_;
};

}  // namespace

Sensor fit_sensor(const Recordings& recordings, const SignalOptions& signal,
                  const TrainOptions& options) {
  SensorFitter fitter(recordings, options);
  const bool inherits = options.layout != nullptr && states_vectors(*options.layout);
  for (const Axes& axes : signal.vectors ? vectors_as_listed(*signal.vectors, recordings)
                          : inherits     ? vectors_of(*options.layout)
                                         : vectors_by_name(recordings.channels))
    fitter.add_vector(axes, signal.vectors || inherits);
  Sensor sensor = std::move(fitter).finish();
  if (signal.turn_degrees > 0U && sensor.vectors.empty()) {
    throw InputError(
        "--turn is for three channels that are one vector, and {} has none. Name them with "
        "--vector, or leave out --turn.",
        recordings.source);
  }
  return sensor;
}

}  // namespace polycirc::host
