#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "stages/test_rows.hpp"

namespace polycirc::hw {
namespace {

/// From 1 to `highest`, with every octave as likely.
std::int64_t any_size(std::uint32_t highest, Random& random) {
  const std::uint32_t octave =
      1U << random.below(static_cast<std::uint32_t>(std::bit_width(highest)));
  return std::min(highest, octave + random.below(octave));
}

void change_run(std::span<std::int64_t> values, Random& random) {
  const std::int64_t mean = std::reduce(values.begin(), values.end()) / std::ssize(values);
  const auto [least, most] = std::ranges::minmax(values);
  // Half the changes are as small as what is there, however faint that is.
  const auto reach = static_cast<std::uint32_t>(random.below(2) == 0 ? 0xFFFF : most - least + 1);
  const std::int64_t size = any_size(reach, random) * (random.below(2) == 0 ? 1 : -1);
  const std::int64_t period = 1 + any_size(2 * static_cast<std::uint32_t>(values.size()), random);
  const std::int64_t sixteenths =
      random.below(2) == 0 ? 16 + any_size(48, random) : random.below(16);
  const unsigned smoothness = random.below(5);
  const unsigned kind = random.below(7);
  std::int64_t held = 0;
  for (std::int64_t i = 0; std::int64_t & value : values) {
    const std::int64_t phase = i++ % period;
    switch (kind) {
      case 0: value += size; break;
      case 1: value += size * (4 * std::min(phase, period - phase) - period) / period; break;
      case 2: value += 2 * phase < period ? size : -size; break;
      case 3:
        held += (size * (std::int64_t{random.below(513)} - 256) / 256 - held) >> smoothness;
        value += held;
        break;
      case 4:
        held += (value - mean - held) >> smoothness;
        value = mean + held;
        break;
      case 5: value = value * sixteenths / 16; break;
      default: value = mean + (value - mean) * sixteenths / 16;
    }
  }
}

}  // namespace

void change_signal(const Framing& framing, std::span<std::uint8_t> row, Random& random) {
  const std::uint32_t capacity = framing.capacity;
  const auto count =
      random.below(2) == 0 ? capacity : static_cast<std::uint32_t>(any_size(capacity, random));
  const std::uint32_t first = random.below(capacity - count + 1);
  const bool changes_all = random.below(3) == 0;
  const std::uint32_t chosen = random.below(framing.channels);
  std::vector<std::int64_t> values(count);
  for (std::uint32_t channel = 0; channel < framing.channels; ++channel) {
    if (!changes_all && channel != chosen) continue;
    const auto place = [&](std::size_t i) {
      return 2 * ((first + i) * framing.channels + channel);
    };
    for (std::size_t i = 0; i < count; ++i)
      values[i] = read_feature(row, place(i), FeatureType::i16);
    change_run(values, random);
    for (std::size_t i = 0; i < count; ++i) {
      write_feature(row, place(i), FeatureType::i16,
                    std::clamp(values[i], lowest(FeatureType::i16), highest(FeatureType::i16)));
    }
  }
}

}  // namespace polycirc::hw
