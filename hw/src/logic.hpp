#pragma once

#include <cstdint>
#include <vector>

#include "polycirc/image/model.hpp"

namespace polycirc::hw {

struct Table {
  /// Indices into `Logic::bits`.
  std::vector<std::uint32_t> pins;
  std::uint64_t truth_table = 0;
  /// Its vote adds so much to that class's score.
  std::uint32_t class_index = 0;
  int weight = 1;
};

/// What the hardware has to compute.
struct Logic {
  /// The bits that some table reads, in the order of the row. There is at least one.
  std::vector<EncodedBit> bits;
  /// For each, its number among the encoder's.
  std::vector<std::uint32_t> origins;
  /// One for each bit of each weight: by class, then by table, then from the lowest bit.
  std::vector<Table> tables;
};

/// The model's tables as they stand, for a learner: any pin may come to matter.
Logic whole_logic(const Model& model);
/// The same functions without the pins that are constant, repeated or without effect.
Logic folded_logic(const Model& model);

}  // namespace polycirc::hw
