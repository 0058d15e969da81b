#include <algorithm>
#include <cstring>

#include "batches.hpp"
#include "support/interrupt.hpp"

namespace polycirc::host {
namespace {

/// A feature's bits can take only a few patterns: one for each gap between its thresholds, or for
/// each category, and one for a missing value. These are its levels.
class Levels {
 public:
  Levels(std::span<const EncodedBit> bits, const Noise& noise) : bits_(bits) {
    for (const EncodedBit& bit : bits) {
      (bit.comparison == Comparison::greater ? thresholds_ : values_).push_back(bit.threshold);
    }
    for (const std::int64_t code : thresholds_) add_pattern(code);
    // A category has no thresholds, and then this level is the one that matches nothing.
    add_pattern(thresholds_.empty() ? -1 : thresholds_.back() + 1);
    if (!thresholds_.empty() && !values_.empty()) patterns_.back() = 0;
    for (const std::int64_t code : values_) add_pattern(code);
    patterns_.resize(patterns_.size() + ExampleSource::overrun_bytes);
    // One step of a coarse feature, such as a flag, is a large change, so it is made less often.
    constexpr std::size_t fine = 16;
    chance_ =
        static_cast<unsigned>(noise.nudges_in_256 / 2 * std::min(thresholds_.size(), fine) / fine);
  }

  [[nodiscard]] std::uint16_t of(Row row) const {
    const std::int64_t code = read_feature(row, bits_.front().position, bits_.front().type);
    const auto value = std::lower_bound(values_.begin(), values_.end(), code);
    if (value != values_.end() && *value == code) {
      return static_cast<std::uint16_t>(std::ssize(thresholds_) + 1 + (value - values_.begin()));
    }
    return static_cast<std::uint16_t>(
        std::lower_bound(thresholds_.begin(), thresholds_.end(), code) - thresholds_.begin());
  }

  /// By a throw of the die, the same level or, if both are numbers, a neighbouring one.
  [[nodiscard]] std::size_t nudged(std::size_t level, std::uint8_t die) const {
    const int steps = (die < chance_ ? 1 : 0) - (255U - die < chance_ ? 1 : 0);
    const std::size_t moved = level + static_cast<std::size_t>(steps);
    return std::max(level, moved) <= thresholds_.size() ? moved : level;
  }

  /// Returns the end of the feature's bits.
  std::uint8_t* write(std::size_t level, std::uint8_t* to) const {
    constexpr std::size_t chunk = ExampleSource::overrun_bytes;
    const std::size_t size = bits_.size();
    const std::uint8_t* const pattern = &patterns_[level * size];
    for (std::size_t at = 0; at < size; at += chunk) std::memcpy(to + at, pattern + at, chunk);
    return to + size;
  }

 private:
  void add_pattern(std::int64_t code) {
    for (const EncodedBit& bit : bits_) patterns_.push_back(bit.holds_at(code) ? 1 : 0);
  }

  std::span<const EncodedBit> bits_;
  std::vector<std::int64_t> thresholds_;
  std::vector<std::int64_t> values_;
  std::vector<std::uint8_t> patterns_;
  unsigned chance_ = 0;  // in 256, each way
};

class FeatureExamples : public ExampleSource {
 public:
  FeatureExamples(Dataset& data, const FittedEncoder& encoder, const Noise& noise) {
    const Rows rows = quantise(data, encoder.features);
    data.features.clear();
    for (auto first = encoder.bits.begin(); first != encoder.bits.end();) {
      const auto end = std::find_if(first, encoder.bits.end(), [&](const EncodedBit& bit) {
        return bit.position != first->position;
      });
      features_.emplace_back(std::span(first, end), noise);
      first = end;
    }
    levels_.reserve(data.rows * features_.size());
    for (std::size_t row = 0; row < data.rows; ++row) {
      throw_if_interrupted();
      for (const Levels& feature : features_) levels_.push_back(feature.of(rows.view()[row]));
    }
  }

  void write(std::size_t row, Random& random, std::uint8_t* bits,
             std::vector<std::uint8_t>& /*scratch*/) const override {
    const std::uint16_t* const levels = &levels_[row * features_.size()];
    std::uint64_t dice = 0;
    for (std::size_t f = 0; f < features_.size(); ++f, dice >>= 8) {
      if (f % 8 == 0) dice = random.next();
      bits =
          features_[f].write(features_[f].nudged(levels[f], static_cast<std::uint8_t>(dice)), bits);
    }
  }

  void write_mixture(std::array<std::size_t, 2> rows, Random& random,
                     std::uint8_t* bits) const override {
    std::uint64_t coins = 0;
    for (std::size_t f = 0; f < features_.size(); ++f, coins >>= 1) {
      if (f % 64 == 0) coins = random.next();
      bits = features_[f].write(levels_[rows.at(coins & 1U) * features_.size() + f], bits);
    }
  }

  void prefetch(std::size_t row) const override {
    prefetch_bytes(&levels_[row * features_.size()], features_.size() * sizeof(std::uint16_t));
  }

 private:
  std::vector<Levels> features_;
  std::vector<std::uint16_t> levels_;
};

}  // namespace

std::unique_ptr<ExampleSource> feature_examples(Dataset& data, const FittedEncoder& encoder,
                                                const Noise& noise) {
  return std::make_unique<FeatureExamples>(data, encoder, noise);
}

}  // namespace polycirc::host
