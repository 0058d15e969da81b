#pragma once

#include <span>
#include <string>

#include "batches.hpp"
#include "stages/stored_model.hpp"
#include "train/fit.hpp"

namespace polycirc::host {

/// A network that was trained in slices, as a whole and with a device's counters.
struct JoinedNetwork {
  JoinedNetwork(const NetworkSlices& slices, CounterFormat counter_format);
  JoinedNetwork(const JoinedNetwork&) = delete;
  JoinedNetwork& operator=(const JoinedNetwork&) = delete;

  CounterFormat format;
  std::vector<std::uint32_t> class_ends;
  std::vector<std::uint32_t> pins;
  std::vector<std::uint8_t> entries;
  std::vector<std::uint8_t> counters;
  /// They refer to those.
  TableNetwork::Parts parts;
};

/// What a model holds beside its network.
struct ModelSurroundings {
  const FittedEncoder& encoder;
  ImageShape image_shape;
  std::string label_name;
  std::span<const std::string> classes;
  CounterFormat counter_format;
  std::uint32_t margin = 0;
  std::span<const std::uint32_t> head_starts;
  bool keep_counters = true;
  ModelSection head;
};

/// Makes a model file of a network, with only the encoder's bits that its tables read. The counters
/// are in the surroundings' format.
StoredModel assemble_model(TableNetwork::Parts parts, std::span<const std::uint8_t> counters,
                           const ModelSurroundings& surroundings);

/// Sets the counters of each class that has no rows, so that a few lessons can teach it.
///
/// Such a class starts too low to win. An entry of its tables rises at the first lesson if the
/// known rows seldom meet it, and takes more lessons the more they do, so it leaves those rows
/// alone.
void make_room_for_absent_classes(const TrainingRun& run, JoinedNetwork& whole);

}  // namespace polycirc::host
