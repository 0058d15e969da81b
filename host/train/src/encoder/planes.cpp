#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"
#include "thresholds.hpp"
#include "train/fit.hpp"

namespace polycirc::host {
namespace {

/// One channel of some of the images, each list in rising order.
struct ChannelSample {
  std::vector<std::int64_t> codes;
  /// The sizes of the differences between neighbours, where there is any.
  std::vector<std::int64_t> steps;
};

ChannelSample sample_channel(RowSpan rows, ImageShape shape, FeatureType type,
                             std::uint32_t channel) {
  ChannelSample sample;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const auto code = [&](std::size_t pixel) {
      return read_feature(rows[row], (pixel * shape.channels + channel) * size_bytes(type), type);
    };
    for (std::size_t pixel = 0; pixel < std::size_t{shape.width} * shape.height; ++pixel) {
      const std::int64_t own = sample.codes.emplace_back(code(pixel));
      if (pixel % shape.width != 0) sample.steps.push_back(std::abs(own - code(pixel - 1)));
      if (pixel >= shape.width) sample.steps.push_back(std::abs(own - code(pixel - shape.width)));
    }
  }
  std::erase(sample.steps, 0);
  std::ranges::sort(sample.codes);
  std::ranges::sort(sample.steps);
  return sample;
}

/// Up to `count` different thresholds, which part the values about evenly.
std::vector<std::int64_t> even_thresholds(std::span<const std::int64_t> sorted, unsigned count) {
  std::vector<std::int64_t> thresholds;
  for (std::size_t i = 1; i <= count && !sorted.empty(); ++i) {
    const auto at = [&](std::size_t sixteenths) {
      return sorted[sorted.size() * sixteenths / (std::size_t{16} * (count + 1))] - 1;
    };
    const std::int64_t threshold = cheapest_threshold(at(16 * i - 1), at(16 * i + 1));
    if (thresholds.empty() || threshold > thresholds.back()) thresholds.push_back(threshold);
  }
  return thresholds;
}

}  // namespace

FittedEncoder fit_planes(FittedEncoder layout, const Dataset& data, unsigned planes_per_channel) {
  const unsigned step_count = (planes_per_channel + 1) / 6;
  const unsigned level_count = planes_per_channel - 4 * step_count;
  const Feature coding = layout.features.at(0).coding;
  const ImageShape shape = layout.image = data.image_shape;
  layout.bits.clear();
  layout.planes.clear();
  if (coding.type == FeatureType::u8) layout.pixels = fit_pixels(data, level_count, coding);

  constexpr std::size_t most_codes = 400'000;
  std::vector<std::uint32_t> chosen(
      std::clamp<std::size_t>(most_codes / data.features.size(), 1, data.rows));
  for (std::size_t i = 0; i < chosen.size(); ++i)
    chosen[i] = static_cast<std::uint32_t>(i * data.rows / chosen.size());
  const Rows rows = quantise(data.select(chosen), layout.features);
  for (std::uint32_t channel = 0; channel < shape.channels; ++channel) {
    const auto add = [&](Contrast contrast, std::int64_t threshold) {
      layout.planes.push_back(
          {static_cast<std::uint16_t>(channel), contrast, static_cast<std::int32_t>(threshold)});
    };
    const ChannelSample sample = sample_channel(rows.view(), shape, coding.type, channel);
    for (const std::int64_t level :
         layout.pixels ? std::vector<std::int64_t>(layout.pixels->thresholds.begin(),
                                                   layout.pixels->thresholds.end())
                       : even_thresholds(sample.codes, level_count))
      add(Contrast::none, level);
    for (const std::int64_t step : even_thresholds(sample.steps, step_count)) {
      if (shape.width > 1)
        for (const Contrast kind : {Contrast::over_left, Contrast::under_left}) add(kind, step);
      if (shape.height > 1)
        for (const Contrast kind : {Contrast::over_above, Contrast::under_above}) add(kind, step);
    }
  }
  if (layout.planes.empty())
    throw InputError("all the pixels of {} are alike, so there is nothing to learn from.",
                     data.source);
  if (layout.plane_encoder().value().check() != Status::ok) {
    throw InputError("{} encodes to more than {} bits, which is the limit. Lower --bits.",
                     data.source, with_commas(limits::input_bits));
  }
  return layout;
}

}  // namespace polycirc::host
