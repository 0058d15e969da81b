#pragma once

#include "input.hpp"
#include "model/scorecard.hpp"
#include "output.hpp"

// The same recordings, as another sensor in another place might have given them.

namespace polycirc::host::cli {

/// Scores them on the host under each change. `input` still has its recordings' values.
std::vector<Stressed> stress(const Model& model, const Input& input);

Json stress_json(std::span<const Stressed> results);
void print_stress(std::span<const Stressed> results);

}  // namespace polycirc::host::cli
