#include "polycirc/learn/vote_losses.hpp"

#include <algorithm>
#include <array>

#include "polycirc/limits.hpp"
#include "polycirc/require.hpp"

namespace polycirc {
namespace {

/// 2^16 * 2^(-gap / temperature), in steps of a sixteenth of an octave.
std::uint32_t softmax_weight(std::uint32_t gap, std::uint32_t temperature_tenths) {
  // Most classes are this far behind, and they are spared the division.
  if (std::uint64_t{gap} * 10 >= std::uint64_t{17} * temperature_tenths) return 0;
  return power_of_half(gap * 16 * 10 / temperature_tenths);
}

}  // namespace

std::uint32_t power_of_half(std::uint32_t sixteenths) {
  static constexpr std::array<std::uint32_t, 16> one_octave = {
      65536, 62757, 60097, 57549, 55109, 52773, 50535, 48393,
      46341, 44376, 42495, 40693, 38968, 37316, 35734, 34219};
  return one_octave[sixteenths % 16] >> (sixteenths / 16);
}

std::uint32_t winner(Scores scores) {
  return static_cast<std::uint32_t>(std::max_element(scores.begin(), scores.end()) -
                                    scores.begin());
}

VoteChange MarginLoss::put(Scores scores, std::uint32_t label) const {
  require(scores.size() >= 2 && label < scores.size());
  require(head_starts_.empty() || head_starts_.size() == scores.size());
  const auto score = [&](std::uint32_t c) {
    return scores[c] + (head_starts_.empty() ? 0 : head_starts_[c]);
  };
  std::uint32_t rival = label == 0 ? 1 : 0;
  for (std::uint32_t c = rival; c < scores.size(); ++c) {
    if (c != label && score(c) > score(rival)) rival = c;
  }
  const bool leads = score(label) >= score(rival) && score(label) - score(rival) >= margin_;
  return {.raised = label, .lowered = leads ? label : rival};
}

SampledSoftmaxLoss::SampledSoftmaxLoss(const Settings& settings)
    : settings_(settings), random_(settings.seed) {
  require(settings.temperature_tenths > 0 && settings.margin <= limits::tables);
}

VoteChange SampledSoftmaxLoss::put(Scores scores, std::uint32_t label) {
  require(label < scores.size() && scores.size() <= limits::classes + 1);
  // Adding the margin to every other class is the same, and keeps the scores unsigned.
  const auto score = [&](std::uint32_t c) {
    return scores[c] + (c == label ? 0 : settings_.margin);
  };
  std::uint32_t top = 0;
  for (std::uint32_t c = 0; c < scores.size(); ++c) top = std::max(top, score(c));

  const auto weight = [&](std::uint32_t c) {
    return softmax_weight(top - score(c), settings_.temperature_tenths);
  };
  std::uint32_t total = 0;
  for (std::uint32_t c = 0; c < scores.size(); ++c) total += weight(c);

  // The label has the first tickets, since it is drawn far more often than not.
  std::uint32_t drawn = label;
  for (std::uint32_t ticket = random_.below(total); ticket >= weight(drawn);) {
    ticket -= weight(drawn);
    drawn = drawn + 1 == scores.size() ? 0 : drawn + 1;
  }
  return {.raised = label, .lowered = drawn};
}

}  // namespace polycirc
