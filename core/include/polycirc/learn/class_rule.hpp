#pragma once

#include <cstdint>
#include <string_view>

#include "polycirc/learn/vote_losses.hpp"

namespace polycirc {

/// What a classifier's rule for devices adds to `MarginLoss`. It is its section, byte for byte.
///
/// In a run of lessons of one class nothing pushes back, so that class would go on gaining until it
/// had every doubtful row. The rule therefore turns wary, and teaches only while the class is still
/// often missed. It also moves the limit for unknown rows as the scores move.
struct ClassRule {
  static constexpr std::string_view tag = "rule";
  /// After teaching so often in one run, it is wary.
  static constexpr std::uint8_t free_teachings = 8;
  /// It then teaches only when so many lessons in a row have been missed.
  static constexpr std::uint8_t patience = 4;
  static constexpr unsigned fraction_bits = 11;

  struct State {
    /// The least score that is not declined, with `fraction_bits` more bits.
    std::uint32_t level = 0;
    /// Of the present run. The two counts stop at the constants above.
    std::uint16_t label = 0;
    std::uint8_t teachings = 0;
    std::uint8_t misses = 0;

    [[nodiscard]] constexpr std::uint32_t least_score() const { return level >> fraction_bits; }
  };

  /// What the level gains for a row that passes, and loses for one that is declined. It settles
  /// where rise / (rise + fall) of rows are declined. Neither is more than a vote.
  std::uint16_t rise = 0;
  std::uint16_t fall = 0;
  State state = {};

  /// The change that one lesson makes. `head_starts` are as for `MarginLoss`.
  VoteChange learn(Scores scores, std::uint32_t label, std::uint32_t margin, Scores head_starts,
                   std::uint32_t highest_score);
  [[nodiscard]] constexpr bool is_sound() const {
    return rise <= 1U << fraction_bits && fall <= 1U << fraction_bits;
  }
};

}  // namespace polycirc
