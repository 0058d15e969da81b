#pragma once

#include "polycirc/signal/frames.hpp"
#include "stages/engine_source.hpp"

namespace polycirc::host {

/// Frames that are only being planned have no scales and no edges.
void write_engine_frames(EngineSource& source, const Frames& frames, bool is_gated);

}  // namespace polycirc::host
