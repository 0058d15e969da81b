#include "noise.hpp"

#include <algorithm>

#include "../draws.hpp"
#include "../layers/frame_changes.hpp"

namespace polycirc::host {
namespace {

std::uint8_t as_code(int level) {
  return static_cast<std::uint8_t>(std::clamp(level, 0, 255));
}

/// The code of two sounds' powers together. A parabola stands in for what the fainter adds.
int together(int a, int b) {
  const int nearness = std::max(32 - std::abs(a - b), 0);
  return std::max(a, b) + (nearness * nearness >> 7);
}

/// A line through random points that lie `apart`, each within `reach` of zero.
std::vector<int> wavy_line(std::size_t length, std::size_t apart, int reach, Random& random) {
  std::vector<int> line(length);
  int before = either_way(reach, random);
  int after = either_way(reach, random);
  for (std::size_t i = 0, place = random.below(static_cast<std::uint32_t>(apart)); i < length;
       ++i) {
    line[i] = between(before, after, static_cast<int>(256 * place / apart));
    if (++place < apart) continue;
    place = 0;
    before = std::exchange(after, either_way(reach, random));
  }
  return line;
}

/// A gain for each code of a frame, which is the same in every channel.
std::vector<int> draw_colour(const Frames::Shape& shape, int ripple, int slope, Random& random) {
  std::vector<int> gains = wavy_line(shape.bands, shape.bands / 5 + 1, ripple, random);
  for (int band = 0; int& gain : gains) gain += slope * band++ / static_cast<int>(shape.bands);
  while (gains.size() < shape.codes()) gains.push_back(gains[gains.size() - shape.bands]);
  return gains;
}

std::vector<int> draw_levels(std::size_t frames, NoiseStyle style, Random& random) {
  const auto apart = static_cast<std::size_t>(from_to(8, 64, random));
  std::vector<int> levels = wavy_line(
      frames, apart, style == NoiseStyle::as_recorded ? 0 : from_to(0, 20, random), random);
  if (style >= NoiseStyle::hiss && once_in(4, random)) {
    const int period = from_to(2, 12, random);
    const int depth = from_to(4, 30, random);
    for (int t = 0; int& level : levels) level -= depth * (t++ % period) / period;
  }
  if (style == NoiseStyle::crackling_hiss && once_in(4, random)) {
    const auto rarity = static_cast<std::uint32_t>(from_to(4, 40, random));
    for (int& level : levels) level += once_in(rarity, random) ? from_to(0, 70, random) : 0;
  }
  return levels;
}

}  // namespace

std::vector<std::uint8_t> make_hiss(const FittedFrames& frames) {
  constexpr std::size_t count = 2048;
  const Frames::Shape shape = frames.view().shape;
  std::vector<std::int16_t> samples((shape.window + (count - 1) * shape.hop) * shape.channels);
  Random random(0);
  for (std::int16_t& sample : samples) sample = static_cast<std::int16_t>(either_way(2000, random));
  const std::vector<std::int32_t> levels = frames.levels_of(samples);
  std::vector<std::int32_t> sums(shape.codes());
  for (std::size_t i = 0; i < levels.size(); ++i) sums[i % sums.size()] += levels[i];
  std::vector<std::uint8_t> codes(levels.size());
  for (std::size_t i = 0; i < levels.size(); ++i)
    codes[i] = as_code(
        128 + ((levels[i] - sums[i % sums.size()] / int{count}) >> FittedFrames::log_shift));
  return codes;
}

std::vector<std::uint8_t> band_peaks(std::span<const std::uint8_t> codes, std::size_t width) {
  std::vector<std::uint8_t> peaks(width);
  std::uint8_t* const peak = peaks.data();
  for (std::size_t at = 0; at < codes.size(); at += width) {
    const std::uint8_t* const frame = &codes[at];
    for (std::size_t i = 0; i < width; ++i) peak[i] = std::max(peak[i], frame[i]);
  }
  return peaks;
}

void mix_in_noise(std::span<const std::uint8_t> noise, NoiseStyle style,
                  std::span<const std::uint8_t> peaks, const Frames::Shape& shape, Random& random,
                  std::span<std::uint8_t> codes) {
  const std::size_t width = shape.codes();
  // Each band is wider than the one before, and the frames favour the high ones. So white noise
  // rises by about 120 codes across them, and a rumble by none.
  const int slope = style >= NoiseStyle::hiss ? from_to(-30, 130, random) : either_way(50, random);
  std::vector<int> gains = style == NoiseStyle::as_recorded
                               ? std::vector<int>(width)
                               : draw_colour(shape, from_to(0, 30, random), slope, random);
  const std::vector<std::uint8_t> noise_peaks = band_peaks(noise, width);
  int lead = -512;
  for (std::size_t i = 0; i < width; ++i)
    lead = std::max(lead, peaks[i] - noise_peaks[i] - gains[i]);
  // In its best band the sound is left up to 50 dB above the noise's peaks, and more often little.
  // A recording may be speech, and a word that is buried in that would teach it to fire on any.
  const int low = style >= NoiseStyle::hiss ? 25 : 55;
  constexpr int high = 135;
  const int first_draw = from_to(low, high, random);
  const int gain = lead - std::min(first_draw, from_to(low, high, random));
  const int* const colour = gains.data();
  for (std::size_t at = 0; const int level : draw_levels(codes.size() / width, style, random)) {
    const std::uint8_t* const from = &noise[at];
    std::uint8_t* const to = &codes[at];
    for (std::size_t i = 0; i < width; ++i)
      to[i] = as_code(together(to[i], from[i] + colour[i] + level + gain));
    at += width;
  }
}

void move_to_another_room(const Frames::Shape& shape, Random& random,
                          std::span<std::uint8_t> codes) {
  const std::size_t width = shape.codes();
  if (once_in(4, random)) {
    // It starts 4 to 20 dB down, and dies away by 60 dB in 0.15 to 1 s.
    const int drop = from_to(10, 54, random);
    const int fading =
        std::max(1, static_cast<int>(std::int64_t{from_to(160, 1000, random)} * shape.hop *
                                     shape.rate_seconds / shape.rate_samples));
    std::vector<int> echoes(width, -256);
    int* const echo = echoes.data();
    for (std::size_t at = 0; at < codes.size(); at += width) {
      std::uint8_t* const frame = &codes[at];
      for (std::size_t i = 0; i < width; ++i) {
        const int direct = frame[i];
        frame[i] = as_code(together(direct, echo[i]));
        echo[i] = std::max(echo[i] - fading, direct - drop);
      }
    }
  }
  const std::vector<int> gains = draw_colour(shape, 12, 0, random);
  const int* const colour = gains.data();
  // The microphone may be up to 15 dB further away.
  const int further = once_in(2, random) ? from_to(0, 40, random) : 0;
  for (std::size_t at = 0; at < codes.size(); at += width) {
    std::uint8_t* const frame = &codes[at];
    for (std::size_t i = 0; i < width; ++i) frame[i] = as_code(frame[i] + colour[i] - further);
  }
}

}  // namespace polycirc::host
