#include "frame_examples.hpp"

#include <cmath>

#include "../search/share_out.hpp"
#include "stages/description.hpp"

namespace polycirc::host {
namespace {

/// A logarithm's code is this many bits coarser than its level, which makes it 0.38 dB.
constexpr unsigned log_shift = 4;

int either_way(int most, Random& random) {
  return static_cast<int>(random.below(2 * static_cast<std::uint32_t>(most) + 1)) - most;
}

/// Bands are altered further than samples are, in proportion, since layers gain by it.
int part_of(int most, unsigned size, unsigned usual_size) {
  return most * static_cast<int>(size) / static_cast<int>(usual_size);
}

/// Between two codes, by 256ths of the way.
int between(int first, int second, int part) {
  return first + (((second - first) * part + 128) >> 8);
}

/// Frame t of the result is from this place in `recorded`, in 256ths of a frame.
void retime(std::span<const std::uint8_t> recorded, std::size_t width, int start, int pace,
            std::span<std::uint8_t> result) {
  const auto last = static_cast<int>(recorded.size() / width) - 1;
  for (std::size_t at = 0; at < result.size(); at += width, start += pace) {
    const int place = std::clamp(start, 0, 256 * last);
    const std::uint8_t* const early = &recorded[static_cast<std::size_t>(place / 256) * width];
    const std::uint8_t* const late = place % 256 == 0 ? early : early + width;
    for (std::size_t i = 0; i < width; ++i)
      result[at + i] = static_cast<std::uint8_t>(between(early[i], late[i], place % 256));
  }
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

/// Another sound is heard behind it, 11 to 30 dB lower. That is played backward, so it is no word.
void mix_in(std::span<const std::uint8_t> other, std::uint32_t width, Random& random,
            std::span<std::uint8_t> codes) {
  if (other.empty()) return;
  const int lower =
      std::ranges::max(other) - std::ranges::max(codes) + 30 + static_cast<int>(random.below(50));
  std::size_t from =
      std::size_t{width} * random.below(static_cast<std::uint32_t>(other.size() / width));
  for (std::size_t at = 0; at < codes.size(); at += width) {
    from = (from == 0 ? other.size() : from) - width;
    // The sum of two logarithms' powers is near enough the greater.
    for (std::size_t i = 0; i < width; ++i)
      codes[at + i] =
          static_cast<std::uint8_t>(std::max<int>(codes[at + i], other[from + i] - lower));
  }
}

/// A few frames in a row, and a few bands, are lost, as in Park and others' SpecAugment.
void mask(std::span<std::uint8_t> codes, std::uint32_t width, Random& random) {
  const auto frames = static_cast<std::uint32_t>(codes.size() / width);
  std::size_t total = 0;
  for (const std::uint8_t code : codes) total += code;
  const auto mean = static_cast<std::uint8_t>(total / codes.size());
  const std::uint32_t lost = random.below(frames / 8 + 1);
  std::ranges::fill(codes.subspan(std::size_t{random.below(frames - lost + 1)} * width,
                                  std::size_t{lost} * width),
                    mean);
  const std::uint32_t bands = random.below(width / 8 + 1);
  for (std::size_t at = random.below(width - bands + 1); at < codes.size(); at += width)
    std::fill_n(&codes[at], bands, mean);
}

}  // namespace

FrameExamples::FrameExamples(const SignalJob& job, const Frames::Shape& shape)
    : job_(job), shape_(shape) {
  const std::size_t windows = job.labels.size();
  if (shape.bands > 0) {
    std::optional<double> sound_hz;
    if (may_be_speech(job.corpus))
      sound_hz = rate_hz(job.corpus.framing).value() / shape.decimation;
    edges_ = band_edges(shape.size(), shape.bands, sound_hz);
    // The transform leaves no bin at half the rate.
    edges_.back() = std::min(edges_.back(), static_cast<std::uint16_t>(shape.size() / 2 - 1));
  } else {
    const std::size_t each =
        std::size_t{shape.codes()} * (shape.frames_in(job.corpus.framing.capacity) + 1);
    copies_ =
        static_cast<std::uint32_t>(std::clamp<std::size_t>(most_cells / each / windows, 1, 24));
  }
  fit_scales();
  codes_.resize(windows * copies_);
  Progress progress("making frames", codes_.size());
  share_out(codes_.size(), job.options.thread_count(), progress, [&](std::size_t i) {
    const std::vector<std::int32_t> levels = levels_of(
        {static_cast<std::uint32_t>(i % windows), static_cast<std::uint32_t>(i / windows)});
    codes_[i].resize(levels.size());
    for (std::size_t at = 0; at < levels.size(); at += shape.codes())
      frames().code(std::span(levels).subspan(at), std::span(codes_[i]).subspan(at));
  });
}

std::vector<std::int32_t> FrameExamples::levels_of(Variant variant) const {
  const Framing& framing = job_.corpus.framing;
  std::vector<std::int16_t> samples(framing.row_bytes() / 2);
  job_.corpus.write(variant, job_.alterations,
                    {reinterpret_cast<std::uint8_t*>(samples.data()), framing.row_bytes()});
  const std::uint32_t count =
      shape_.frames_in(std::min(job_.corpus.windows[variant.window].length, framing.capacity));
  std::vector<std::int32_t> levels(std::size_t{count} * shape_.codes());
  std::vector<std::int32_t> work(shape_.work_words());
  for (std::size_t t = 0; t < count; ++t) {
    const std::size_t first = t * shape_.hop + shape_.window - shape_.span();
    frames().measure(std::span(samples).subspan(first * shape_.channels), work,
                     std::span(levels).subspan(t * shape_.codes(), shape_.codes()));
  }
  return levels;
}

void FrameExamples::fit_scales() {
  constexpr std::uint32_t sampled = 400;
  std::vector<std::vector<std::int32_t>> met(shape_.codes() / shape_.codes_per_scale());
  Random random(job_.options.seed);
  for (std::uint32_t i = 0; i < sampled; ++i) {
    const std::vector<std::int32_t> levels =
        levels_of({random.below(static_cast<std::uint32_t>(job_.labels.size())), i % copies_});
    for (std::size_t at = 0; at < levels.size(); ++at)
      met[at % shape_.codes() / shape_.codes_per_scale()].push_back(levels[at]);
  }
  for (std::vector<std::int32_t>& levels : met) {
    if (levels.empty()) levels.push_back(0);
    std::ranges::sort(levels);
    const std::int32_t high = levels[levels.size() - 1 - levels.size() / 1000];
    if (shape_.bands > 0) {
      // The loudest leave 9 dB to spare, and the faintest give way if they must.
      scales_.push_back(
          {std::max(levels[levels.size() / 20] - (8 << log_shift), high - (231 << log_shift)),
           log_shift});
      continue;
    }
    const std::int32_t low = levels[levels.size() / 1000];
    const auto shift =
        static_cast<std::uint32_t>(std::bit_width(static_cast<std::uint32_t>(high - low) / 256));
    scales_.push_back({(low + high) / 2 - (128 << shift), shift});
  }
}

void FrameExamples::write(std::uint32_t window, std::vector<std::uint8_t>& codes) const {
  codes = codes_[window];
  codes.resize(codes.size() + std::size_t{shape_.tail} * shape_.codes());
}

void FrameExamples::write_altered(std::uint32_t window, std::span<const std::uint32_t> others,
                                  Random& random, std::vector<std::uint8_t>& codes) const {
  const Alterations& most = job_.alterations;
  const std::vector<std::uint8_t>& recorded = codes_[window];
  if (shape_.bands == 0 || recorded.empty())
    return write(window + random.below(copies_) * static_cast<std::uint32_t>(job_.labels.size()),
                 codes);
  const std::uint32_t width = shape_.codes();
  const auto length = static_cast<int>(recorded.size() / width);
  const int pace = 256 + either_way(part_of(38, most.pace, Alterations::usual_pace), random);
  const int shift = most.shifts ? either_way(256 * length / 10, random) : 0;
  codes.resize(recorded.size());
  retime(recorded, width, shift + (256 - pace) * length / 2, pace, codes);

  const std::vector<BandChange> changes = draw_changes(shape_, most, random);
  std::vector<std::uint8_t> frame(width);
  for (std::size_t at = 0; at < codes.size(); at += width) {
    std::copy_n(&codes[at], width, frame.begin());
    for (std::size_t i = 0; i < width; ++i) {
      const auto& [low, high, part, gain] = changes[i];
      codes[at + i] = static_cast<std::uint8_t>(
          std::clamp(between(frame[low], frame[high], part) + gain, 0, 255));
    }
  }
  if (most.colour > 0) {
    mask(codes, width, random);
    if (random.below(2) == 0)
      mix_in(codes_[others[random.below(static_cast<std::uint32_t>(others.size()))]], width, random,
             codes);
  }
  codes.resize(codes.size() + std::size_t{shape_.tail} * width);
}

}  // namespace polycirc::host
