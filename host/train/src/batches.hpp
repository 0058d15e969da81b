#pragma once

#include <memory>
#include <span>
#include <vector>

#include "example_source.hpp"
#include "model/confusion.hpp"
#include "polycirc/models/wiring_optimiser.hpp"
#include "support/memory.hpp"

namespace polycirc::host {

struct TrainingRun {
  const TrainingPlan& plan;
  const ExampleSource& examples;
  std::span<const std::uint32_t> labels;
  /// How much each row counts, or empty.
  std::span<const double> weights;
  std::uint32_t classes = 0;
  std::uint32_t input_bits = 0;
  Kernel kernel;
  std::uint64_t seed = 0;
};

/// Some of each class's tables.
struct NetworkSlice {
  NetworkSlice(const WiringOptimiser::Settings& settings, Kernel kernel);

  HeapArena memory;
  WiringOptimiser optimiser;
};

using NetworkSlices = std::vector<std::unique_ptr<NetworkSlice>>;

struct TrainedNetwork {
  NetworkSlices slices;
  std::vector<CurvePoint> curve;
};

/// Trains a network on mini-batches, in a slice for each thread. Put together, the slices are the
/// same however many there are.
TrainedNetwork run_batches(const TrainingRun& run);

}  // namespace polycirc::host
