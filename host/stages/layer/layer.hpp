#pragma once

#include "polycirc/stages/layer.hpp"
#include "stages/engine_source.hpp"

namespace polycirc::host {

/// A layer that is only being planned has no cuts and no weights.
void write_engine_layer(EngineSource& source, const CodeLayer& layer);

}  // namespace polycirc::host
