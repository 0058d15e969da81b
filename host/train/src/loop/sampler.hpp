#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "polycirc/random.hpp"

namespace polycirc::host {

/// An endless order of training rows. Each class's rows come round in a new shuffle each time.
///
/// A rare class would be seen too seldom to be learnt, so it is drawn more often than its share.
class Sampler {
 public:
  /// If `balanced`, every class that has rows is drawn equally often. With `weights`, which must
  /// outlive it, rows are drawn in proportion to those.
  Sampler(std::span<const std::uint32_t> labels, std::span<const double> weights,
          std::size_t classes, bool balanced, std::uint64_t seed);

  std::uint32_t next();

  /// For each class, log2 of the extra draws that a loss should discount, so that it still aims
  /// at the plain accuracy. They are zero if `balanced`.
  [[nodiscard]] std::span<const unsigned> doublings() const { return doublings_; }

 private:
  struct Deck {
    std::vector<std::uint32_t> rows;
    /// The present round.
    std::vector<std::uint32_t> order = {};
    std::size_t dealt = 0;
  };

  void deal_by_weight(Deck& deck);

  std::span<const double> weights_;
  Random random_;
  std::vector<unsigned> doublings_;
  /// One for each class, or one in all if no class needs more than its share.
  std::vector<Deck> decks_;
  /// The running total of their weights.
  std::vector<std::uint32_t> weight_ends_;
};

/// Any row, but of another class than `row` if a few draws find one.
inline std::uint32_t row_of_another_class(std::span<const std::uint32_t> labels, std::uint32_t row,
                                          Random& random) {
  std::uint32_t other = row;
  for (int draws = 8; draws > 0 && labels[other] == labels[row]; --draws)
    other = random.below(static_cast<std::uint32_t>(labels.size()));
  return other;
}

}  // namespace polycirc::host
