#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

#include "polycirc/learn/vote_losses.hpp"
#include "polycirc/stages/pipeline.hpp"

// The stages that turn scores into an answer. Each structure is its section of the file, byte for
// byte. None counts in a model's `structure_id`, so a new threshold keeps what a device has learnt.

namespace polycirc {

/// A classifier that may decline a row, or that has a threshold between its two classes.
struct DecisionHead {
  static constexpr std::string_view tag = "DECI";

  /// A row for which no class scores this much is unknown. Its answer is the number of classes.
  std::uint32_t least_score = 0;
  /// Of two classes, the second wins if it leads by this much. With more classes it is 1.
  std::int32_t least_lead = 1;

  [[nodiscard]] std::uint32_t answer(Scores scores) const;
  [[nodiscard]] bool suits(const TableNetwork& network) const;
};

/// The softmax of a classifier's scores.
struct ProbabilityHead {
  /// A reader may skip this section. Under `stage_tag` it is a stage, and then every answer has
  /// the probabilities after its scores.
  static constexpr std::string_view tag = "prob";
  static constexpr std::string_view stage_tag = "PROB";
  /// A probability of 1.
  static constexpr std::uint32_t certain = 1U << 16;
  static constexpr unsigned fraction_bits = 16;

  /// The sixteenths of a halving that a class loses for each vote that it is behind, times 2^16.
  std::uint32_t sharpness = 1U << 20;

  /// So many votes behind, a class has no weight left.
  [[nodiscard]] constexpr std::uint32_t reach() const {
    return (sixteenths_to_zero << fraction_bits) / sharpness + 1;
  }
  /// Writes one for each score. None is zero, and they add up to exactly `certain`.
  void probabilities(Scores scores, std::span<std::uint32_t> shares) const;
  [[nodiscard]] bool suits(const TableNetwork& network) const;
};

/// An alarm on the one score of an anomaly model, which counts the tables that find a row strange.
///
/// It learns its threshold as the mean of the highest score in each block of normal rows. A fresh
/// row passes such a peak about once in a block, whatever the scores' distribution.
struct AlarmHead {
  static constexpr std::string_view tag = "ALRM";
  static constexpr unsigned fraction_bits = 4;
  /// Until it has learnt so many blocks' worth, scores are still falling and old peaks mislead.
  static constexpr std::uint32_t settling_blocks = 4;
  static constexpr std::uint32_t max_block_rows = 0xFFFF;
  static constexpr std::uint32_t max_forgetting_bits = 24;

  /// What it learns beside the counters.
  struct State {
    /// The threshold, with `fraction_bits` more bits. Having learnt nothing, it gives no alarm.
    std::uint32_t level = 0xFFFFU << fraction_bits;
    /// Past its highest it goes on from half of that.
    std::uint32_t lessons = 0;
    /// Of the present block.
    std::uint16_t rows = 0;
    std::uint16_t peak = 0;

    /// A higher score is an anomaly.
    [[nodiscard]] constexpr std::uint16_t threshold() const {
      return static_cast<std::uint16_t>(level >> fraction_bits);
    }
  };

  std::uint32_t block_rows = 1;
  /// Once in 2^this lessons, one entry of every table is partly forgotten.
  std::uint16_t forgetting_bits = 0;
  /// What a peak gains, in the level's `fraction_bits`. With half a vote the threshold is rounded
  /// to the nearest, which matters where normal rows score only a few votes.
  std::uint16_t rounding = 0;
  State state = {};

  /// The entry whose turn that is in the next lesson, if any, for tables of so many pins.
  [[nodiscard]] std::optional<unsigned> forgotten_entry(unsigned fan_in) const;
  /// Takes the score that a normal row had before the tables learnt it.
  void learn(std::uint32_t score);
  [[nodiscard]] bool suits(const TableNetwork& network) const;
};

/// The one score of a regression model stands for the number `(score + offset) / 2^exponent`.
struct NumberHead {
  static constexpr std::string_view tag = "NUMB";

  std::int64_t offset = 0;
  std::int32_t exponent = 0;
  /// A lesson moves about one table for each 2^this of its error.
  std::uint32_t slowness = 0;

  /// Whether a lesson moves a table's counter, one step toward the target. The score only serves
  /// to vary which tables those are.
  [[nodiscard]] bool moves(std::uint32_t table, std::uint32_t tables, std::uint32_t score,
                           std::uint32_t target) const;
  [[nodiscard]] bool suits(const TableNetwork& network) const;
};

/// The model's head of that kind, if it has a sound one.
template <class Head>
[[nodiscard]] std::optional<Head> head_of(const Pipeline& model, std::string_view tag = Head::tag) {
  static_assert(std::has_unique_object_representations_v<Head>);
  const std::span<const std::uint8_t> section = model.section(tag);
  if (section.size() != sizeof(Head)) return std::nullopt;
  Head head;
  __builtin_memcpy(&head, section.data(), sizeof(Head));
  return head.suits(model.network()) ? std::optional(head) : std::nullopt;
}

/// A head's section, for a `ModelEdit`. It refers to `head`.
template <class Head>
[[nodiscard]] std::span<const std::uint8_t> head_bytes(const Head& head) {
  return {reinterpret_cast<const std::uint8_t*>(&head), sizeof(Head)};
}

}  // namespace polycirc
