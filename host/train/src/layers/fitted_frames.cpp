#include "fitted_frames.hpp"

#include <algorithm>
#include <bit>

#include "../signals/bank.hpp"

namespace polycirc::host {

FittedFrames::FittedFrames(const Frames::Shape& shape, bool is_sound) : shape_(shape) {
  if (shape.bands == 0) return;
  std::optional<double> sound_hz;
  if (is_sound) sound_hz = 1.0 * shape.rate_samples / shape.rate_seconds / shape.decimation;
  edges_ = band_edges(shape.size(), shape.bands, sound_hz);
  // The transform leaves no bin at half the rate.
  edges_.back() = std::min(edges_.back(), static_cast<std::uint16_t>(shape.size() / 2 - 1));
}

std::vector<std::int32_t> FittedFrames::levels_of(std::span<const std::int16_t> samples) const {
  const std::uint32_t count =
      shape_.frames_in(static_cast<std::uint32_t>(samples.size() / shape_.channels));
  std::vector<std::int32_t> levels(std::size_t{count} * shape_.codes());
  std::vector<std::int32_t> work(shape_.work_words());
  for (std::size_t t = 0; t < count; ++t) {
    const std::size_t first = t * shape_.hop + shape_.window - shape_.span();
    view().measure(samples.subspan(first * shape_.channels), work,
                   std::span(levels).subspan(t * shape_.codes(), shape_.codes()));
  }
  return levels;
}

void FittedFrames::fit_scales(std::span<const std::int32_t> typical_levels) {
  std::vector<std::vector<std::int32_t>> met(shape_.codes() / shape_.codes_per_scale());
  for (std::size_t at = 0; at < typical_levels.size(); ++at)
    met[at % shape_.codes() / shape_.codes_per_scale()].push_back(typical_levels[at]);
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

std::vector<std::uint8_t> FittedFrames::codes_of(std::span<const std::int16_t> samples) const {
  const std::vector<std::int32_t> levels = levels_of(samples);
  std::vector<std::uint8_t> codes(levels.size());
  for (std::size_t at = 0; at < levels.size(); at += shape_.codes())
    view().code(std::span(levels).subspan(at), std::span(codes).subspan(at));
  return codes;
}

}  // namespace polycirc::host
