#pragma once

#include "input.hpp"
#include "model/event_card.hpp"
#include "model/scorecard.hpp"
#include "output.hpp"

namespace polycirc::host::cli {

/// Whether it takes recordings or pictures.
bool can_be_stressed(const Model& model);
/// Scores them on the host under each change. `input` still has any recordings' values.
std::vector<Stressed> stress(const Model& model, const Input& input);
/// The same for a detector.
std::vector<StressedEvents> stress_events(const Model& model, const Recordings& recordings,
                                          double within_seconds);

Json stress_json(std::span<const Stressed> results);
void print_stress(std::span<const Stressed> results);

}  // namespace polycirc::host::cli
