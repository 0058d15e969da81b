#include "stages/head.hpp"

namespace polycirc {

std::uint32_t DecisionHead::answer(Scores scores) const {
  const std::uint32_t best = winner(scores);
  if (scores[best] < least_score) return static_cast<std::uint32_t>(scores.size());
  if (scores.size() > 2) return best;
  return static_cast<std::int32_t>(scores[1] - scores[0]) >= least_lead ? 1 : 0;
}

bool DecisionHead::suits(const TableNetwork& network) const {
  const auto highest = static_cast<std::int32_t>(network.highest_score());
  return network.class_count() > 1 && least_score <= network.highest_score() &&
         (network.class_count() == 2 ? least_lead > -highest && least_lead <= highest
                                     : least_lead == 1);
}

namespace detail {

Status open_decision(Opening& opening) {
  return open_head<DecisionHead>(opening);
}

bool step_decision(Signals& signals) {
  auto decision = head_at<DecisionHead>(signals.opened);
  if (built_in("learning") && signals.learner != nullptr && decision.least_score > 0 &&
      !signals.learner->rule_state().empty())
    decision.least_score =
        head_at<ClassRule::State>(signals.learner->rule_state().data()).least_score();
  signals.class_index = decision.answer(signals.scores);
  return true;
}

}  // namespace detail
}  // namespace polycirc
