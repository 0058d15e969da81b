#pragma once

#include "../signals/measured.hpp"
#include "fitted_frames.hpp"
#include "stack_examples.hpp"
#include "stages/layers.hpp"

namespace polycirc::host {

/// The product's own frames of every training example. The job must outlive it.
class FrameExamples : public StackExamples {
 public:
  /// Places the bands, and fits the codes' scales to the examples.
  FrameExamples(const SignalJob& job, const Frames::Shape& shape);

  /// Gives a window's frames as they were recorded, with their tail.
  void write(std::uint32_t window, std::vector<std::uint8_t>& codes) const override;
  /// The same as they might have been. One of the `others` may be heard behind a sound.
  void write_altered(std::uint32_t window, std::span<const std::uint32_t> others, Random& random,
                     std::vector<std::uint8_t>& codes) const override;
  void write_row(std::uint32_t window, std::span<std::uint8_t> row) const override;
  [[nodiscard]] StoredModel model_with(std::vector<ModelSection> stages,
                                       const Model& tables) const override;

 private:
  [[nodiscard]] std::vector<std::int16_t> samples_of(Variant variant) const;

  const SignalJob& job_;
  Frames::Shape shape_;
  FittedFrames frames_;
  /// Bands are altered as they are used. Other frames are made of so many altered copies.
  std::uint32_t copies_ = 1;
  /// A copy at a time, and within that a window at a time.
  std::vector<std::vector<std::uint8_t>> codes_;
};

}  // namespace polycirc::host
