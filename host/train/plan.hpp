#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "host/features/fit.hpp"

namespace polycirc::host {

/// The flags of `polycirc train`. What is absent is chosen from the data's shape.
struct TrainOptions {
  std::uint64_t seed = 1;
  std::optional<std::uint32_t> epochs = {};
  /// At most this many in all.
  std::optional<std::uint32_t> tables = {};
  std::optional<unsigned> fan_in = {};
  /// Thresholds for each feature.
  std::optional<unsigned> bits = {};

  // These three are stored for later learning, and do not affect training.
  std::optional<unsigned> counter_bits = {};
  std::optional<std::uint32_t> margin = {};
  bool keep_counters = true;

  /// A board that the model has to fit, and whether it has to learn there.
  std::string fit_board = {};
  bool fit_learner = false;
};

struct DataShape {
  std::size_t rows = 0;
  std::size_t features = 0;
  std::size_t classes = 0;
  bool pixels = false;
};

struct TrainingPlan {
  std::uint32_t tables_per_class = 0;
  unsigned fan_in = 0;
  unsigned counter_bits = 0;
  std::uint32_t epochs = 0;
  /// Of the loss that trains, in votes.
  std::uint32_t training_margin = 0;
  std::uint32_t temperature_tenths = 0;
  /// Of every thousand input bits, how many are flipped at random in each example.
  std::uint32_t flips_per_thousand = 0;
  /// Of the rule for devices, in votes.
  std::uint32_t device_margin = 0;
};

unsigned plan_thresholds(const DataShape& shape, const TrainOptions& options);
TrainingPlan plan_training(const DataShape& shape, const FittedEncoder& encoder,
                           const TrainOptions& options);

}  // namespace polycirc::host
