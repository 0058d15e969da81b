#pragma once

#include "../signals/contest.hpp"

namespace polycirc::host {

/// Refuses options that cannot go with layers.
void check_layers(const TrainOptions& options, const LayerOptions& asked);

/// Trains frames, layers and a pool, and then tables on that.
Training train_layered(const SignalJob& job, const Contest& contest, const LayerOptions& asked);

}  // namespace polycirc::host
