#include <algorithm>

#include "stages/head.hpp"

namespace polycirc {

std::optional<unsigned> AlarmHead::forgotten_entry(unsigned fan_in) const {
  if ((state.lessons & ((1U << forgetting_bits) - 1)) != 0) return std::nullopt;
  return (state.lessons >> forgetting_bits) & ((1U << fan_in) - 1);
}

void AlarmHead::learn(std::uint32_t score) {
  constexpr std::uint32_t top_bit = 1U << 31;
  state.lessons = (state.lessons + 1) | (state.lessons & top_bit);
  state.peak = std::max(state.peak, static_cast<std::uint16_t>(score));
  // The first blocks double in length, so that there soon is a threshold.
  const std::uint32_t rows = ++state.rows;
  if (rows < block_rows && 2 * rows < state.lessons) return;

  const std::uint32_t peak = std::uint32_t{state.peak} << fraction_bits | rounding;
  const std::uint32_t level = state.level & ((1U << (16 + fraction_bits)) - 1);
  state.level = state.lessons < settling_blocks * block_rows ? peak : (3 * level + peak + 2) / 4;
  state.rows = state.peak = 0;
}

bool AlarmHead::suits(const TableNetwork& network) const {
  return detail::has_one_short_score(network) && block_rows > 0 && block_rows <= max_block_rows &&
         forgetting_bits <= max_forgetting_bits && rounding < 1U << fraction_bits;
}

namespace detail {

Status open_alarm(Opening& opening) {
  return open_head<AlarmHead>(opening, Task::anomaly);
}

bool step_alarm(Signals& signals) {
  const auto state = signals.learner != nullptr
                         ? head_at<AlarmHead::State>(signals.learner->rule_state().data())
                         : head_at<AlarmHead>(signals.opened).state;
  signals.class_index = signals.scores[0] > state.threshold() ? 1 : 0;
  return true;
}

}  // namespace detail
}  // namespace polycirc
