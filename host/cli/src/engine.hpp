#pragma once

#include "delivery.hpp"
#include "input.hpp"
#include "stages/engine.hpp"

// What the commands do for the FPGA engine.

namespace polycirc::host::cli {

/// What a model takes there, as keys and as a sentence.
Json engine_json(const EngineProgram& program, const engine::Limits& limits);
std::string engine_text(const EngineProgram& program, const engine::Limits& limits);

/// For `build`: the bitstream and the model's image.
void deliver_engine(const Model& model, const Board& board, const BuildOptions& arguments);
/// For `predict`: plays each recording to a simulated board's microphone, and lists what its pins
/// show.
void predict_at_pins(const Model& model, const InputOptions& input, const TargetOptions& target,
                     bool as_json, bool as_csv);
/// For `device`: with a model, it loads that first.
void manage_engine(const Model* model, const TargetOptions& target, bool as_json);

}  // namespace polycirc::host::cli
