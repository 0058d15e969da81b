#pragma once

#include "stages/design.hpp"
#include "stages/engine.hpp"

namespace polycirc::hw {

/// Whether the options ask for the engine, or the model implies it and they ask for nothing that
/// only a model's own core has.
bool uses_engine(const Model& model, const DesignOptions& options);
/// The model's program. It refuses options that the engine has no use for.
host::EngineProgram program_for(const Model& model, const DesignOptions& options);
/// The usual ones, with more memory if the image needs that. It refuses one that no engine can
/// hold.
engine::Limits limits_for(const engine::Image& image);

/// The engine's Verilog, which is the same for every model. It has the wrappers of that family,
/// such as "ice40", or with none, plain Verilog.
Design engine_rtl(const std::string& name, std::string_view family = {});
/// That, with every family's wrappers beside it, and the model's image, test bench and page.
Design generate_engine(const Model& model, const DesignOptions& options);

/// Recordings to try a model's image on, as values: the user's `vectors`, and random signals. Those
/// last take about so many clocks, or one answer's if that is more.
engine::Words trial_values(const Model& model, const host::EngineProgram& program,
                           const RowList& vectors, std::uint64_t clocks);

}  // namespace polycirc::hw
