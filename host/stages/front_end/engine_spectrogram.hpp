#pragma once

#include "stages/engine_source.hpp"

namespace polycirc::host {

/// Fills `grid` with a channel's log energies as halves, band after band within frame after frame.
/// `channel` gives that channel's offset in a sample.
void write_engine_spectrogram(EngineSource& source, const Spectrogram& shape,
                              const engine::Expression& channel, engine::Address grid);

}  // namespace polycirc::host
