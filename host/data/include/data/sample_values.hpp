#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace polycirc::host {

/// The numbers of a recording. Those of 16-bit sound are kept in 16 bits, so that hours of it fit.
class SampleValues {
 public:
  SampleValues() = default;
  SampleValues(std::vector<double> values) {  // NOLINT(google-explicit-constructor): it stands in
    if (!std::ranges::all_of(values, is_pcm)) {
      doubles_ = std::move(values);
      return;
    }
    pcm_.resize(values.size());
    std::ranges::transform(values, pcm_.begin(), to_pcm);
  }

  [[nodiscard]] std::size_t size() const { return doubles_.size() + pcm_.size(); }
  [[nodiscard]] double operator[](std::size_t i) const {
    return pcm_.empty() ? doubles_[i] : pcm_[i] / full_scale;
  }
  /// What they count for toward `max_recorded_values`.
  [[nodiscard]] std::size_t weight() const { return doubles_.size() + pcm_.size() / 8; }

  [[nodiscard]] std::vector<double> copy(std::size_t first, std::size_t count) const {
    std::vector<double> some(count);
    for (std::size_t i = 0; i < count; ++i) some[i] = (*this)[first + i];
    return some;
  }
  /// To change them. From then on they take a double each.
  std::vector<double>& as_doubles() {
    if (!pcm_.empty()) doubles_ = copy(0, size());
    pcm_ = std::vector<std::int16_t>();
    return doubles_;
  }

 private:
  static constexpr double full_scale = 32'768;

  static std::int16_t to_pcm(double value) { return static_cast<std::int16_t>(value * full_scale); }
  static bool is_pcm(double value) {
    return value >= -1 && value < 1 && to_pcm(value) == value * full_scale;
  }

  /// One of them is empty.
  std::vector<double> doubles_;
  std::vector<std::int16_t> pcm_;
};

}  // namespace polycirc::host
