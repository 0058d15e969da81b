#pragma once

#include "../signals/contest.hpp"
#include "stages/layers.hpp"

// A job's options have to ask for wide tables here.

namespace polycirc::host {

/// Whether layers may be tried unasked: the options are not for logic, and do not fix the tables.
bool leaves_room_for_layers(const TrainOptions& options);
void note_stack(const StackShape& shape);
void check_layer_options(const LayerOptions& asked);
/// For when not even the `least` layers fit.
[[noreturn]] void refuse_stack(const Footprint& least, const TrainOptions& options);
/// Refuses options that cannot go with layers.
void check_layers(const TrainOptions& options, const LayerOptions& asked);

struct StackChoice {
  StackShape shape;
  /// Of a short run on every split, if there was one.
  std::optional<Trial> trial;
};

/// The stack that suits the examples and the budget best.
StackChoice choose_stack(const SignalJob& job, const Contest& contest, const LayerOptions& asked);
/// The same for `auto`, always with a trial. Nothing if layers do not suit the job.
std::optional<StackChoice> try_layers(const SignalJob& job, const Contest& contest);

/// Trains frames, layers and a pool, and then tables on that.
Training train_layered(const SignalJob& job, const Contest& contest, const StackShape& shape);

}  // namespace polycirc::host
