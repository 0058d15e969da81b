#pragma once

#include "../layers/stack_plan.hpp"
#include "timing.hpp"

namespace polycirc::host {

/// The head is linear, so a few small tables can hold each code's share of it. Each reads so many
/// of the code's thresholds.
inline constexpr unsigned head_fan_in = 3;

struct DetectorPlan {
  ActivityGate gate;
  Frames::Shape frames;
  std::vector<CodeLayer::Shape> layers;
  /// With the step and the reach that those give.
  Timing timing;

  /// The frames from one score to the next.
  [[nodiscard]] std::uint32_t stride() const;
  /// Each of the last layer's codes is compared with every value but its highest.
  [[nodiscard]] std::vector<EncodedBit> bits() const;
  [[nodiscard]] Footprint footprint(const EventJob& job) const;
};

/// The most capable one that fits the budget, or else the one that passes it least.
DetectorPlan plan_detector(const EventJob& job, const Timing& timing, FrameKind kind,
                           const LayerOptions& asked);

/// Sets the gate's levels, so that every one of the job's events would open it in any noise.
void fit_gate(const EventJob& job, DetectorPlan& plan);

}  // namespace polycirc::host
