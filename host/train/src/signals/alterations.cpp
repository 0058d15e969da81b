#include "alterations.hpp"

#include <cmath>

namespace polycirc::host {
namespace {

/// Positions in a recording, in parts of a sample.
constexpr std::int64_t one_sample = 1 << 16;
constexpr std::int64_t unity = Alterations::unity;

/// A number from -most to most.
std::int64_t within(std::int64_t most, Random& random) {
  return (static_cast<std::int64_t>(random.below(2049)) - 1024) * most / 1024;
}

using Values = std::vector<std::int64_t>;

/// Every other copy is a little faster or slower, and unevenly so.
Values retimed(std::span<const std::int16_t> recording, const Framing& framing,
               const Window& window, const Alterations& most, Random& random) {
  const std::int64_t length = std::min(window.length, framing.capacity);
  const std::int64_t last = std::ssize(recording) / framing.channels - 1;
  const std::int64_t stretch = random.below(2) == 0 ? one_sample * most.pace / unity : 0;
  const std::int64_t pace = one_sample + (stretch > 0 ? within(stretch, random) : 0);
  // How far its middle moves, while its ends stay.
  const std::int64_t bend = stretch > 0 ? within(length * stretch * 5 / 16, random) : 0;
  const std::int64_t leeway = !most.shifts ? 0
                              : framing.is_windowed()
                                  ? std::min<std::int64_t>(framing.hop, length) / 2
                                  : length / 12;
  std::int64_t start =
      (window.first + within(leeway, random)) * one_sample + (one_sample - pace) * length / 2;
  if (framing.is_windowed())
    start = std::max<std::int64_t>(0, std::min(start, last * one_sample - (length - 1) * pace));

  Values values;
  values.reserve(static_cast<std::size_t>(length) * framing.channels);
  for (std::int64_t i = 0; i < length; ++i) {
    const std::int64_t bent = bend * 2 * std::min(i, length - i) / length;
    const std::int64_t at = std::clamp<std::int64_t>(start + i * pace + bent, 0, last * one_sample);
    const std::int16_t* const before =
        &recording[static_cast<std::size_t>(at / one_sample) * framing.channels];
    const std::int16_t* const after = at % one_sample == 0 ? before : before + framing.channels;
    for (std::size_t c = 0; c < framing.channels; ++c)
      values.push_back(before[c] + (after[c] - before[c]) * (at % one_sample) / one_sample);
  }
  return values;
}

/// All the vectors alike, as the parts of one sensor do.
void turn(const Sensor& sensor, unsigned most_degrees, Random& random, Values& values) {
  std::array<double, 3> axis = {};
  for (double square = 0; square == 0 || square > unity * unity;) {
    for (double& part : axis) part = static_cast<double>(within(unity, random));
    square = axis[0] * axis[0] + axis[1] * axis[1] + axis[2] * axis[2];
  }
  // There are more ways to turn far than to turn a little.
  const std::uint32_t first = random.below(unity);
  const Rotation exact =
      rotation_about(axis, 1.0 * most_degrees * std::max(first, random.below(unity)) / unity);
  constexpr int fraction_bits = 14;
  std::array<std::int64_t, 9> factors = {};
  for (std::size_t i = 0; i < factors.size(); ++i)
    factors.at(i) = std::llround(std::ldexp(exact.at(i / 3).at(i % 3), fraction_bits));

  for (std::size_t at = 0; at < values.size(); at += sensor.channels.size()) {
    for (const Axes& axes : sensor.vectors) {
      const std::array old = {values[at + axes[0]], values[at + axes[1]], values[at + axes[2]]};
      for (std::size_t i = 0; i < 3; ++i) {
        const std::int64_t sum =
            factors[3 * i] * old[0] + factors[3 * i + 1] * old[1] + factors[3 * i + 2] * old[2];
        values[at + axes[i]] = (sum + (1 << (fraction_bits - 1))) >> fraction_bits;
      }
    }
  }
}

/// Mixes in some of the sample before, which tilts the spectrum, and adds an offset.
void colour(std::size_t channels, unsigned most, Random& random, Values& values) {
  const std::int64_t echo = within(most, random);
  std::int64_t strength = 0;
  for (const std::int64_t value : values) strength += std::abs(value);
  const std::int64_t offset = within(2 * strength / std::ssize(values) * most / unity, random);
  for (std::size_t i = values.size(); i-- > 0;)
    values[i] += values[i < channels ? i : i - channels] * echo / unity + offset;
}

}  // namespace

Alterations usual_alterations(const Sensor& sensor, bool is_sound, const SignalOptions& signal,
                              Task task) {
  Alterations usual;
  if (task == Task::classify || task == Task::detect) {
    // The next wearer may lie as far to one side as a known one lies to the other.
    const double turn = std::clamp(2 * sensor.spread_degrees, 25.0, 40.0);
    usual = {.shifts = true,
             .gain = is_sound ? Alterations::unity : Alterations::unity / 4,
             .pace = Alterations::usual_pace,
             .colour = is_sound ? Alterations::usual_colour : 0,
             .turn_degrees = static_cast<unsigned>(turn)};
  } else if (task == Task::anomaly) {
    // Only what another sensor on the same machine would do. Any more would hide a fault.
    usual = {.shifts = true, .gain = Alterations::unity / 48, .turn_degrees = 5, .offsets = true};
  }
  usual.turn_degrees =
      sensor.vectors.empty() ? 0 : signal.turn_degrees.value_or(usual.turn_degrees);
  usual.is_turn_given = signal.turn_degrees.has_value();
  return usual;
}

std::vector<std::int16_t> altered(std::span<const std::int16_t> recording, const Framing& framing,
                                  const Window& window, const Sensor& sensor,
                                  const Alterations& most, Random random) {
  Values values = retimed(recording, framing, window, most, random);
  const std::int64_t change = within(most.gain, random);
  const std::int64_t gain = change >= 0 ? unity + change : unity * unity / (unity - change);
  if (most.turn_degrees > 0) turn(sensor, most.turn_degrees, random, values);
  if (most.colour > 0) colour(framing.channels, most.colour, random, values);

  std::vector<std::int16_t> samples(values.size());
  for (std::size_t c = 0; c < framing.channels; ++c) {
    const auto [likely_pivot, doubt, tolerance, is_axis] = sensor.channels[c];
    const std::int64_t pivot = likely_pivot + (doubt > 0 ? within(doubt, random) : 0);
    const std::int64_t level =
        pivot + (most.offsets && !is_axis ? within(tolerance / 3, random) : 0);
    for (std::size_t i = c; i < values.size(); i += framing.channels) {
      const std::int64_t value = level + (((values[i] - pivot) * gain + unity / 2) >> 10);
      samples[i] = static_cast<std::int16_t>(
          std::clamp(value, lowest(FeatureType::i16), highest(FeatureType::i16)));
    }
  }
  return samples;
}

}  // namespace polycirc::host
