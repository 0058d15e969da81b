#pragma once

#include <cstdint>
#include <span>

#include "polycirc/random.hpp"

// Loss lenses on integer class scores. Each `put` gives the change that it wants in the scores, so
// an optimiser adds the result. A label must be less than the number of scores.

namespace polycirc {

using Scores = std::span<const std::uint32_t>;

/// The first of the highest scores.
[[nodiscard]] std::uint32_t winner(Scores scores);

/// From here on, `power_of_half` is zero.
inline constexpr std::uint32_t sixteenths_to_zero = 17 * 16;
/// 2^16 * 2^(-sixteenths / 16), for up to 31 halvings.
[[nodiscard]] std::uint32_t power_of_half(std::uint32_t sixteenths);

/// +1 to one class's score and -1 to another's. It is zero when they are the same class.
struct VoteChange {
  /// In place of a class, for a change to only one score.
  static constexpr std::uint32_t nobody = ~std::uint32_t{0};

  std::uint32_t raised = 0;
  std::uint32_t lowered = 0;

  /// For a network that has only one, by the sign of `direction`.
  [[nodiscard]] static constexpr VoteChange of_one_score(int direction) {
    return {direction > 0 ? 0 : nobody, direction < 0 ? 0 : nobody};
  }
  /// Whether it names no class but the first so many.
  [[nodiscard]] constexpr bool is_within(std::uint32_t classes) const {
    return (raised < classes || raised == nobody) && (lowered < classes || lowered == nobody);
  }

  [[nodiscard]] constexpr bool is_zero() const { return raised == lowered; }
};

/// The hinge loss, for devices: it needs no random numbers. Unless the label leads its best rival
/// by at least the margin, it raises the one and lowers the other.
class MarginLoss {
 public:
  constexpr explicit MarginLoss(std::uint32_t margin) : margin_(margin) {}
  /// `head_starts` is empty, or has votes for each class that `put` adds to its score, and `get`
  /// does not. Giving them to the common classes keeps those from crowding out the rare ones. It
  /// must outlive the loss.
  constexpr MarginLoss(std::uint32_t margin, Scores head_starts)
      : margin_(margin), head_starts_(head_starts) {}

  [[nodiscard]] static std::uint32_t get(Scores scores) { return winner(scores); }
  [[nodiscard]] VoteChange put(Scores scores, std::uint32_t label) const;

 private:
  std::uint32_t margin_;
  Scores head_starts_;
};

/// Softmax cross-entropy, sampled. It takes the margin off the label's score, then draws the class
/// to lower with weight 2^(score / temperature). The mean of its changes is the label's one-hot
/// vector minus the softmax, but each single change is a whole number, and most are zero.
class SampledSoftmaxLoss {
 public:
  struct Settings {
    /// In votes, at most `limits::tables`.
    std::uint32_t margin = 0;
    /// In tenths of a vote, at least 1.
    std::uint32_t temperature_tenths = 10;
    std::uint64_t seed = 0;
  };

  explicit SampledSoftmaxLoss(const Settings& settings);

  [[nodiscard]] static std::uint32_t get(Scores scores) { return winner(scores); }
  [[nodiscard]] VoteChange put(Scores scores, std::uint32_t label);

 private:
  Settings settings_;
  Random random_;
};

}  // namespace polycirc
