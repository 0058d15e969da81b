#pragma once

#include "polycirc/stages/events.hpp"
#include "stages/layers.hpp"
#include "stages/stored_model.hpp"

// The gate and the event head of a detector.

namespace polycirc::host {

/// For a trainer that chooses by their cost.
StagePointer gate_stage(const ActivityGate& gate);
StagePointer event_stage(std::uint32_t smoothing);

std::vector<std::uint8_t> section_of(const EventHead& head);

/// The model has to be a detector.
EventHead event_head_of(const Model& model);
StoredModel with_event_threshold(const Model& model, std::uint32_t threshold);

/// Refuses a detector, for a `job` that needs an answer for each row.
void refuse_detector(const Model& model, std::string_view job);

}  // namespace polycirc::host
