#pragma once

#include <vector>

#include "polycirc/signal/frames.hpp"

namespace polycirc::host {

/// Frames that own their arrays.
class FittedFrames {
 public:
  /// A logarithm's code is this many bits coarser than its level, which makes it 0.38 dB.
  static constexpr unsigned log_shift = 4;

  /// Places the bands, which for sound are on the mel scale.
  FittedFrames(const Frames::Shape& shape, bool is_sound);

  [[nodiscard]] Frames view() const { return {shape_, scales_, edges_}; }
  /// Of each whole frame in turn.
  [[nodiscard]] std::vector<std::int32_t> levels_of(std::span<const std::int16_t> samples) const;
  /// Takes those of typical examples. It has to come before any codes are made.
  void fit_scales(std::span<const std::int32_t> typical_levels);
  [[nodiscard]] std::vector<std::uint8_t> codes_of(std::span<const std::int16_t> samples) const;

 private:
  Frames::Shape shape_;
  std::vector<Frames::Scale> scales_;
  std::vector<std::uint16_t> edges_;
};

}  // namespace polycirc::host
