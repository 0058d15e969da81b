#pragma once

#include "frame_examples.hpp"
#include "layer_pass.hpp"

namespace polycirc::host {

/// A layer that owns its arrays.
struct TrainedLayer {
  CodeLayer::Shape shape;
  std::vector<CodeLayer::Cut> cuts;
  std::vector<std::uint8_t> weights;

  [[nodiscard]] CodeLayer view() const { return {shape, cuts, weights}; }
};

/// What to train layers on, and for how long.
struct StackRun {
  const SignalJob& job;
  const FrameExamples& examples;
  const StackShape& shape;
  std::span<const std::uint32_t> windows;
  /// The altered examples that it meets, in all.
  std::uint64_t length = 0;
  std::string title;
};

/// Trains layers to tell the classes apart, by a linear head on their pool that is then dropped.
std::vector<TrainedLayer> train_stack(const StackRun& run);

/// What the pool gives for an example's frames, as the stages would but many times faster.
class FastStack {
 public:
  /// `layers` must outlive it.
  FastStack(std::span<const TrainedLayer> layers, const TimePool& pool, Kernel kernel);
  [[nodiscard]] std::vector<std::uint8_t> pooled(std::vector<std::uint8_t> codes) const;

 private:
  std::span<const TrainedLayer> layers_;
  TimePool pool_;
  Vectors vectors_;
  std::vector<std::vector<std::int16_t>> weights_;
};

}  // namespace polycirc::host
