#pragma once

#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "example_source.hpp"
#include "model/confusion.hpp"
#include "polycirc/models/sliding_optimiser.hpp"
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
  NetworkSlice(const SlidingOptimiser::Settings& settings, Kernel kernel);

  [[nodiscard]] const TableNetwork& network() const;
  [[nodiscard]] std::span<const std::int16_t> counters() const;

  HeapArena memory;
  std::variant<WiringOptimiser, SlidingOptimiser> optimiser;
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
