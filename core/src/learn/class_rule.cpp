#include "polycirc/learn/class_rule.hpp"

#include <limits>

namespace polycirc {

VoteChange ClassRule::learn(Scores scores, std::uint32_t label, std::uint32_t margin,
                            Scores head_starts, std::uint32_t highest_score) {
  if (label != state.label) state = {state.level, static_cast<std::uint16_t>(label)};
  const std::uint32_t least = state.least_score();
  const bool is_declined = scores[winner(scores)] < least;
  const bool is_wary = state.teachings >= free_teachings;
  if (is_wary) margin = is_declined ? std::numeric_limits<std::uint32_t>::max() : 1;
  const VoteChange change = MarginLoss(margin, head_starts).put(scores, label);

  if (change.is_zero()) {
    state.misses = 0;
  } else if (state.misses < patience) {
    ++state.misses;
  }
  if (is_wary) return state.misses >= patience ? change : VoteChange{};

  if (!change.is_zero()) ++state.teachings;
  if (is_declined && least > 1) state.level -= fall;
  if (!is_declined && least < highest_score) state.level += rise;
  return change;
}

}  // namespace polycirc
