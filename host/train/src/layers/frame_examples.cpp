#include "frame_examples.hpp"

#include "../draws.hpp"
#include "frame_changes.hpp"
#include "support/share_out.hpp"
#include "text/description.hpp"

namespace polycirc::host {
namespace {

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

}  // namespace

FrameExamples::FrameExamples(const SignalJob& job, const Frames::Shape& shape)
    : job_(job), shape_(shape), frames_(shape, may_be_speech(job.corpus)) {
  const std::size_t windows = job.labels.size();
  if (shape.bands == 0) {
    const std::size_t each =
        std::size_t{shape.codes()} * (shape.frames_in(job.corpus.framing.capacity) + 1);
    copies_ =
        static_cast<std::uint32_t>(std::clamp<std::size_t>(most_cells / each / windows, 1, 24));
  }
  constexpr std::uint32_t sampled = 400;
  std::vector<std::int32_t> levels;
  Random random(job.options.seed);
  for (std::uint32_t i = 0; i < sampled; ++i) {
    const Variant variant{random.below(static_cast<std::uint32_t>(windows)), i % copies_};
    std::ranges::copy(frames_.levels_of(samples_of(variant)), std::back_inserter(levels));
  }
  frames_.fit_scales(levels);
  codes_.resize(windows * copies_);
  Progress progress("making frames", codes_.size());
  share_out(codes_.size(), job.options.thread_count(), progress, [&](std::size_t i) {
    codes_[i] = frames_.codes_of(samples_of(
        {static_cast<std::uint32_t>(i % windows), static_cast<std::uint32_t>(i / windows)}));
  });
}

std::vector<std::int16_t> FrameExamples::samples_of(Variant variant) const {
  const Framing& framing = job_.corpus.framing;
  std::vector<std::int16_t> samples(framing.row_bytes() / 2);
  job_.corpus.write(variant, job_.alterations,
                    {reinterpret_cast<std::uint8_t*>(samples.data()), framing.row_bytes()});
  samples.resize(std::size_t{framing.channels} *
                 std::min(job_.corpus.windows[variant.window].length, framing.capacity));
  return samples;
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
  const int pace = draw_pace(most, random);
  const int shift = most.shifts ? either_way(256 * length / 10, random) : 0;
  codes.resize(recorded.size());
  retime<std::uint8_t>(recorded, width, shift + (256 - pace) * length / 2, pace, codes);
  change_bands(shape_, most, random, codes);
  if (most.colour > 0) {
    mask(codes, width, static_cast<std::uint32_t>(length), random);
    if (random.below(2) == 0)
      mix_in(codes_[others[random.below(static_cast<std::uint32_t>(others.size()))]], width, random,
             codes);
  }
  codes.resize(codes.size() + std::size_t{shape_.tail} * width);
}

void FrameExamples::write_row(std::uint32_t window, std::span<std::uint8_t> row) const {
  job_.corpus.write({window}, job_.alterations, row);
}

StoredModel FrameExamples::model_with(std::vector<ModelSection> stages, const Model& tables) const {
  const std::vector<std::uint8_t> frames = section_of(frames_.view());
  stages.insert(stages.begin(), {Frames::tag, frames});
  const std::vector<EncodedBit> bits = text::encoded_bits(tables);
  return model_of_recordings(job_, tables_of(tables, bits, stages), tables);
}

}  // namespace polycirc::host
