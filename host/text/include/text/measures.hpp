#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "polycirc/image/model.hpp"
#include "polycirc/signal/front_end.hpp"

// A front end in its user's terms.

namespace polycirc::text {

using Taps = decltype(Filter::taps);

struct NamedTaps {
  std::string_view name;
  Taps taps;
};

/// The filters that have a name, with the cheapest first.
inline constexpr std::array<NamedTaps, 5> named_taps = {{{"level", {1}},
                                                         {"slope", {-1, 1}},
                                                         {"curvature", {1, -2, 1}},
                                                         {"third difference", {-1, 3, -3, 1}},
                                                         {"ripple", {1, -1, 1, -1, 1, -1}}}};

/// A code stands for `code * scale + offset`.
struct Unit {
  double scale = 1;
  double offset = 0;

  [[nodiscard]] double value_of(double code) const { return code * scale + offset; }
};

std::optional<double> rate_hz(const Framing& framing);
/// "windows of 128 samples of 6 channels at 50 Hz, one every 64"
std::string framing_text(const Framing& framing);

/// It names a model's measures. The model must have a front end, and outlive it.
class MeasureNamer {
 public:
  explicit MeasureNamer(const Model& model)
      : model_(model), front_end_(FrontEnd::of(model).value()) {}

  [[nodiscard]] const FrontEnd& front_end() const { return front_end_; }
  /// "ax - ay", or "sound, 250 to 375 Hz"
  [[nodiscard]] std::string name(const Series& series) const;
  /// "slope over 8 samples"
  [[nodiscard]] static std::string name(const Series& series, const Filter& filter);
  /// "az: mean absolute slope over 8 samples"
  [[nodiscard]] std::string name(const Measure& measure) const;
  /// That of the channel, decibels for a spectrum, or a share or a count, as the name says.
  [[nodiscard]] Unit unit(const Measure& measure) const;

 private:
  [[nodiscard]] std::string channel_name(std::uint32_t channel) const;
  [[nodiscard]] std::string second_term(const Series& series) const;
  [[nodiscard]] Unit response_unit(const Measure& measure) const;

  const Model& model_;
  FrontEnd front_end_;
};

/// The name of each code that the encoder reads: its feature's, or its measure's.
std::vector<std::string> code_names(const Model& model);
/// And where it starts.
std::vector<std::uint32_t> code_positions(const Model& model);

}  // namespace polycirc::text
