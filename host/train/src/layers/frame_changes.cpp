#include "frame_changes.hpp"

#include "../draws.hpp"

namespace polycirc::host {
namespace {

/// Bands are altered further than samples are, in proportion, since layers gain by it.
int part_of(int most, unsigned size, unsigned usual_size) {
  return most * static_cast<int>(size) / static_cast<int>(usual_size);
}

/// Where one band is taken from, and what it gains.
struct BandChange {
  std::uint32_t low;
  std::uint32_t high;
  int part;
  int gain;
};

std::vector<BandChange> draw_changes(const Frames::Shape& shape, const Alterations& most,
                                     Random& random) {
  const auto bands = static_cast<int>(shape.bands);
  // A sound's pitch moves by up to 12 256ths of the bands, its gain by 9 dB, and each end of it
  // by 6.
  const int pitch = either_way(
      part_of(12 * bands, most.colour > 0 ? most.pace : 0, Alterations::usual_pace), random);
  const int gain = either_way(part_of(24, most.gain, Alterations::unity), random);
  const int tilt = either_way(part_of(16, most.colour, Alterations::usual_colour), random);
  std::vector<BandChange> changes;
  for (std::uint32_t first = 0; first < shape.codes(); first += shape.bands) {
    for (int band = 0; band < bands; ++band) {
      const int place = std::clamp(256 * band + pitch, 0, 256 * (bands - 1));
      const std::uint32_t low = first + static_cast<std::uint32_t>(place / 256);
      changes.push_back({low, place % 256 == 0 ? low : low + 1, place % 256,
                         gain + tilt * (2 * band + 1 - bands) / bands});
    }
  }
  return changes;
}

}  // namespace

int draw_pace(const Alterations& most, Random& random) {
  return 256 + either_way(part_of(38, most.pace, Alterations::usual_pace), random);
}

void change_bands(const Frames::Shape& shape, const Alterations& most, Random& random,
                  std::span<std::uint8_t> codes) {
  const std::size_t width = shape.codes();
  const std::vector<BandChange> changes = draw_changes(shape, most, random);
  std::vector<std::uint8_t> frame(width);
  for (std::size_t at = 0; at < codes.size(); at += width) {
    std::copy_n(&codes[at], width, frame.begin());
    for (std::size_t i = 0; i < width; ++i) {
      const auto& [low, high, part, gain] = changes[i];
      codes[at + i] = static_cast<std::uint8_t>(
          std::clamp(between(frame[low], frame[high], part) + gain, 0, 255));
    }
  }
}

void mask(std::span<std::uint8_t> codes, std::uint32_t width, std::uint32_t typical_frames,
          Random& random) {
  const auto frames = static_cast<std::uint32_t>(codes.size() / width);
  std::size_t total = 0;
  for (const std::uint8_t code : codes) total += code;
  const auto mean = static_cast<std::uint8_t>(total / codes.size());
  const std::uint32_t lost = random.below(std::min(frames, typical_frames) / 8 + 1);
  std::ranges::fill(codes.subspan(std::size_t{random.below(frames - lost + 1)} * width,
                                  std::size_t{lost} * width),
                    mean);
  const std::uint32_t bands = random.below(width / 8 + 1);
  for (std::size_t at = random.below(width - bands + 1); at < codes.size(); at += width)
    std::fill_n(&codes[at], bands, mean);
}

}  // namespace polycirc::host
