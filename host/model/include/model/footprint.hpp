#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "model/front_end_cost.hpp"
#include "polycirc/image/model.hpp"

namespace polycirc::host {

struct NetworkShape {
  /// As in `TableNetwork::Parts`: zero for plain tables.
  unsigned weight_bits = 0;
  unsigned fan_in = 0;
  /// Those that feed a class. Wide tables number so many in all.
  std::uint32_t tables_per_class = 0;
  Slide slide = {};

  [[nodiscard]] bool is_wide() const { return weight_bits != 0; }
  friend bool operator==(const NetworkShape&, const NetworkShape&) = default;
};

/// All that a model's cost on a chip depends on. It is known before training, and then its bits are
/// all that the tables could choose from.
struct Footprint : NetworkShape {
  /// Bits that have one type and one comparison.
  struct Kind {
    FeatureType type = FeatureType::u8;
    Comparison comparison = Comparison::greater;
    std::uint64_t bits = 0;
    /// The codes that wide tables gather for them: one for each feature, or each equality.
    std::uint64_t codes = 0;
  };

  /// It has no shape yet.
  Footprint(std::uint32_t row_size, std::uint32_t class_count, std::span<const EncodedBit> bits,
            const std::optional<FrontEndCost>& front_end_cost = {});
  Footprint(std::uint32_t class_count, const PlaneEncoder& image,
            const std::optional<FrontEndCost>& front_end_cost = {});
  Footprint(const Model& model, bool learner);

  [[nodiscard]] Footprint with(const NetworkShape& shape) const;

  [[nodiscard]] std::uint64_t tables() const {
    return std::uint64_t{tables_per_class} * (is_wide() ? 1 : classes);
  }
  [[nodiscard]] std::uint64_t pins() const { return tables() * fan_in; }
  /// The most that the tables read.
  [[nodiscard]] std::uint64_t bits() const;
  /// Of the widest feature that they may read.
  [[nodiscard]] unsigned feature_bytes() const;
  [[nodiscard]] WeightLayout layout() const { return {std::max(1U, weight_bits), classes}; }
  [[nodiscard]] std::uint64_t weights() const {
    return std::uint64_t{tables_per_class} * classes << fan_in;
  }
  [[nodiscard]] std::uint64_t entry_bytes() const;
  /// Zero if it is not to learn.
  [[nodiscard]] std::uint64_t counter_bytes() const {
    return counter_bits == 0 ? 0 : CounterFormat(counter_bits).bytes_for(weights());
  }
  [[nodiscard]] std::uint64_t highest_score() const {
    return std::uint64_t{tables_per_class} * layout().highest_weight() * slide.positions();
  }

  [[nodiscard]] bool has_head() const { return decides || classes == 1; }

  /// Of what the encoder reads.
  std::uint32_t row_bytes;
  std::uint32_t classes;
  std::optional<FrontEndCost> front_end;
  /// The widest first.
  std::vector<Kind> kinds;
  /// How many bits depend on so many bits of their feature's code. The most come first.
  std::map<unsigned, std::uint64_t, std::greater<>> bits_by_inputs;
  /// For sliding tables: the encoder's planes, and how many of them compare neighbours.
  std::uint32_t planes = 0;
  std::uint32_t contrast_planes = 0;
  /// Zero if it is not to learn there.
  unsigned counter_bits = 0;
  /// It has a `DecisionHead`.
  bool decides = false;
};

}  // namespace polycirc::host
