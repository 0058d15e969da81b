#include "stages/head.hpp"

namespace polycirc {

void ProbabilityHead::probabilities(Scores scores, std::span<std::uint32_t> shares) const {
  require(shares.size() == scores.size());
  const std::uint32_t best = winner(scores);
  std::uint32_t total = 0;
  for (std::size_t c = 0; c < scores.size(); ++c) {
    const std::uint32_t behind = scores[best] - scores[c];
    // Rounding up keeps a class that is behind from seeming level.
    total += shares[c] =
        behind >= reach() ? 0 : power_of_half((behind * sharpness + certain - 1) >> fraction_bits);
  }
  const auto spare = certain - static_cast<std::uint32_t>(scores.size());
  std::uint32_t left = certain;
  for (std::uint32_t& share : shares) left -= share = 1 + share * spare / total;
  shares[best] += left;
}

bool ProbabilityHead::suits(const TableNetwork& network) const {
  return network.class_count() > 1 && sharpness > 0 &&
         sharpness <= sixteenths_to_zero << fraction_bits;
}

namespace detail {

Status open_probabilities(Opening& opening) {
  const Status status = open_head<ProbabilityHead>(opening);
  opening.stage.output_bytes *= 2;
  return status;
}

bool step_probabilities(Signals& signals) {
  const std::span scores = signals.scores;
  head_at<ProbabilityHead>(signals.opened)
      .probabilities(scores, {scores.data() + scores.size(), scores.size()});
  return true;
}

}  // namespace detail
}  // namespace polycirc
