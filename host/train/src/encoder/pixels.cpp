#include "train/fit.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "data/column.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "thresholds.hpp"

namespace polycirc::host {
namespace {

using Histogram = std::array<std::uint64_t, 256>;

Feature choose_scale(const Dataset& data) {
  if (!data.features.front().pixels().empty()) return {};
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  bool whole_numbers = true;
  constexpr std::size_t most_pixels = 1U << 20;
  const std::size_t stride = (data.rows * data.features.size() / most_pixels) | 1U;
  std::vector<double> sample;
  std::size_t seen = 0;
  for (const Column& column : data.features) {
    for (std::size_t row = 0; row < data.rows; ++row) {
      const double value = column.number(row);
      if (!std::isfinite(value)) {
        throw InputError(
            "{}: the pixel {} is not a finite number. Correct it, or train on plain rows: two "
            "dimensions, and no --shape.",
            data.place(row), in_quotes(column.name()));
      }
      if (seen++ % stride == 0) sample.push_back(value);
      low = std::min(low, value);
      high = std::max(high, value);
      whole_numbers = whole_numbers && value == std::floor(value);
    }
  }
  if (whole_numbers && low >= 0 && high <= 255) return {};
  // A dead or a hot pixel saturates, rather than cost the rest their precision.
  sample.insert(sample.end(), {low, high});
  std::ranges::sort(sample);
  const ValueRange tame = tame_range(sample);
  return byte_coding(tame.low, tame.high);
}

Histogram count_codes(const Dataset& data, const Feature& coding) {
  Histogram bytes{};
  Histogram codes{};
  const auto count_of = [&](double value) -> std::uint64_t& {
    return codes.at(static_cast<std::size_t>(code_of(coding, value)));
  };
  for (const Column& column : data.features) {
    for (const std::uint8_t pixel : column.pixels()) ++bytes[pixel];
    for (std::size_t row = column.pixels().size(); row < data.rows; ++row)
      ++count_of(column.number(row));
  }
  for (unsigned byte = 0; byte < bytes.size(); ++byte) count_of(byte) += bytes[byte];
  return codes;
}

/// Places codes on a scale from 0 to 1: two parts their value, and one part their rank. So
/// thresholds that are evenly spaced on it crowd a little towards the background, where faint
/// strokes are.
class Brightness {
 public:
  explicit Brightness(const Histogram& counts) {
    const auto seen = [](std::uint64_t count) { return count > 0; };
    darkest_ = static_cast<std::size_t>(std::ranges::find_if(counts, seen) - counts.begin());
    const auto brightest = static_cast<std::size_t>(
                               counts.rend() - std::find_if(counts.rbegin(), counts.rend(), seen)) -
                           1;
    double total = 0;
    for (const std::uint64_t count : counts) total += static_cast<double>(count);
    double rank = 0;
    for (std::size_t code = darkest_; code < brightest; ++code) {
      rank += static_cast<double>(counts[code]);
      const double value =
          static_cast<double>(code + 1 - darkest_) / static_cast<double>(brightest + 1 - darkest_);
      places_.push_back((2 * value + rank / total) / 3);
    }
  }

  [[nodiscard]] bool varies() const { return !places_.empty(); }
  [[nodiscard]] double place_of(std::uint8_t threshold) const {
    return places_[threshold - darkest_];
  }
  /// It always has some code on each side.
  [[nodiscard]] std::uint8_t threshold_at(double place) const {
    const auto found = std::lower_bound(places_.begin(), places_.end() - 1, place);
    return static_cast<std::uint8_t>(darkest_ + static_cast<std::size_t>(found - places_.begin()));
  }

 private:
  std::size_t darkest_ = 0;
  std::vector<double> places_;
};

}  // namespace

void set_image_shape(Dataset& data, ImageShape shape) {
  if (const std::uint64_t pixels = std::uint64_t{shape.width} * shape.height * shape.channels;
      pixels != data.features.size()) {
    throw InputError(
        "--shape {} has {}, but {} has {}. Use --ignore for columns that are not pixels.",
        shape_text(shape), counted(pixels, shape.channels == 1 ? "pixel" : "value"), data.source,
        counted(data.features.size(), "feature"));
  }
  data.image_shape = shape;
}

PixelCoding fit_pixels(const Dataset& data, unsigned threshold_count,
                       const std::optional<Feature>& coding) {
  PixelCoding fit{.coding = coding ? *coding : choose_scale(data)};
  const Histogram counts = count_codes(data, fit.coding);
  fit.background = static_cast<std::uint8_t>(std::ranges::max_element(counts) - counts.begin());
  if (!coding) fit.coding.missing_code = fit.background;
  const Brightness scale(counts);
  if (!scale.varies()) return fit;

  // As parts of a gap: how far a threshold may go to be cheaper, and how far its variants go.
  constexpr double slack = 0.125;
  constexpr double reach = 0.4;
  const double gap = 1.0 / (threshold_count + 1);
  for (unsigned i = 1; i <= threshold_count; ++i) {
    const auto threshold = static_cast<std::uint8_t>(cheapest_threshold(
        scale.threshold_at((i - slack) * gap), scale.threshold_at((i + slack) * gap)));
    if (fit.thresholds.empty() || threshold > fit.thresholds.back())
      fit.thresholds.push_back(threshold);
  }
  constexpr int steps = 8;
  for (int step = -steps; step <= steps; ++step) {
    std::vector<std::uint8_t>& variant = fit.threshold_variants.emplace_back();
    for (const std::uint8_t threshold : fit.thresholds) {
      variant.push_back(scale.threshold_at(scale.place_of(threshold) + reach * gap * step / steps));
    }
  }
  return fit;
}

}  // namespace polycirc::host
