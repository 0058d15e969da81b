#pragma once

#include "host/train/src/layers/stack.hpp"
#include "stages/events.hpp"
#include "tests/support/signal_models.hpp"

namespace polycirc::test {

/// Random weights in that shape, with cuts that spread the codes. Each pooled code is compared for
/// equality with what it is in the first `probing_rows`, so a target that is out by one gives other
/// scores.
host::StoredModel layered_model(const host::StackShape& stack, std::uint64_t seed = 1);

/// Bands and runs, in windows and in whole recordings, with weights of every width.
std::vector<host::StackShape> stacks_to_test();
/// Over a small picture, which has `seed % 4 + 1` channels.
host::StackShape random_picture_stack(std::uint64_t seed);
std::vector<host::TrainedLayer> layers_of(const Model& model);

struct DetectorRecipe {
  ActivityGate gate;
  Frames::Shape frames;
  std::vector<CodeLayer::Shape> layers;
  std::uint32_t smoothing = 1;
};

/// Random weights, for three kinds of event. It reports nothing until it is given a threshold.
host::StoredModel random_detector(const DetectorRecipe& recipe);
/// Bands and runs, of one block and of two, with a history and without.
std::vector<DetectorRecipe> detectors_to_test();

}  // namespace polycirc::test
