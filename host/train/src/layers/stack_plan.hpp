#pragma once

#include "../signals/measured.hpp"
#include "layered_trainer.hpp"

namespace polycirc::host {

/// Whether the frames are a spectrum's bands, or the mean and slope of a short run.
enum class FrameKind : std::uint8_t { bands, runs };

struct FramePace {
  std::uint32_t size;
  std::uint32_t hop;
  /// Beside the best, as a share of the layers' width.
  double worth;
  std::uint32_t decimation = 1;
};

/// For examples of so many samples, with the best first.
std::vector<FramePace> paces_for(FrameKind kind, std::uint32_t length,
                                 std::optional<double> sound_hz);
/// Those of a stream with no end, for layers of that width.
Frames::Shape frames_at(const Framing& framing, FrameKind kind, FramePace pace,
                        std::uint32_t width);
/// As a `FramePace`'s.
double worth_of_weights(std::uint32_t bits);

/// Those that may suit the examples, with the likeliest first.
std::vector<FrameKind> frame_kinds_for(const Corpus& corpus);

StackJob stack_job(const SignalJob& job);

struct StackPlan {
  StackShape shape;
  /// With the fewest tables that would do.
  Footprint footprint;
  bool fits = false;
};

/// The most capable stack that fits the budget, or else the one that passes it least.
StackPlan plan_stack(const SignalJob& job, FrameKind kind, const LayerOptions& asked);

/// The altered examples that layers are to meet.
std::uint64_t plan_run_length(const SignalJob& job, const StackShape& stack, std::size_t windows);

}  // namespace polycirc::host
