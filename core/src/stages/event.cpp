// The state of an event head is its watch, and then the tables' recent scores for each kind in
// turn, as u16s. A watch is the score and the kind of a peak that is still rising, and then each
// kind's steps of pause that are left.

#include <algorithm>

#include "polycirc/stages/events.hpp"
#include "stages/stage.hpp"

namespace polycirc {

static_assert(sizeof(EventHead::Shape) == 16);

std::optional<EventHead> EventHead::in(std::span<const std::uint8_t> section) {
  detail::Reader in(section);
  const std::span<const Shape> shape = detail::read_records<Shape>(in, 1);
  const auto kinds = static_cast<std::uint32_t>(in.rest().size() / 4);
  if (shape.empty() || kinds - 1 >= max_kinds) return std::nullopt;
  const EventHead head{shape[0], detail::read_records<std::uint32_t>(in, kinds)};
  const bool is_sound = in.finished() && head.shape.threshold - 1 < never &&
                        head.shape.smoothing - 1 < max_smoothing && head.shape.floor < 1U << 20 &&
                        head.shape.shift < 16 && std::ranges::min(head.pauses) > 0;
  return is_sound ? std::optional(head) : std::nullopt;
}

std::optional<Event> EventHead::decide(Scores scores, std::span<std::uint32_t> watch) const {
  std::uint32_t& peak = watch[0];
  std::uint32_t& kind = watch[1];
  const std::span waits = watch.subspan(2);
  const std::uint32_t best = winner(scores);
  const bool rises = scores[best] >= shape.threshold && scores[best] > peak && waits[best] == 0;
  for (std::size_t k = 0; k < waits.size(); ++k) {
    if (waits[k] > 0) waits[k] = scores[k] >= shape.threshold ? pauses[k] : waits[k] - 1;
  }
  if (rises) {
    peak = scores[best];
    kind = best;
  }
  if (rises || peak == 0) return std::nullopt;
  waits[kind] = pauses[kind];
  return Event{kind, std::exchange(peak, 0)};
}

namespace detail {

Status open_event(Opening& opening) {
  Stage& stage = opening.stage;
  const Pipeline& model = opening.model;
  const std::optional<EventHead> head = EventHead::in(stage.section);
  if (!head || head->pauses.size() != model.class_count() || model.network().score_bits() > 16 ||
      model.section(ActivityGate::tag).empty() ||
      !find_section(model.bytes(), Tag::learning).empty())
    return Status::malformed;
  stage.input_bytes = stage.output_bytes = 4 * model.class_count();
  stage.state_bytes = head->state_bytes();
  opening.task = Task::detect;
  opening.keep(*head);
  return Status::ok;
}

bool step_event(Signals& signals) {
  const auto& head = *static_cast<const EventHead*>(signals.opened);
  const auto& [threshold, smoothing, floor, shift] = head.shape;
  const std::span watch(reinterpret_cast<std::uint32_t*>(signals.state), head.watch_words());
  auto* recent = reinterpret_cast<std::uint16_t*>(watch.data() + watch.size());
  for (std::uint32_t& score : signals.scores) {
    auto newer = static_cast<std::uint16_t>(score);
    std::uint32_t sum = 0;
    for (std::uint32_t i = 0; i < smoothing; ++i) {
      sum += newer;
      std::swap(newer, *recent++);
    }
    score = std::min((sum - std::min(sum, floor)) >> shift, EventHead::top_score);
  }
  const std::optional<Event> event = head.decide(signals.scores, watch);
  signals.class_index = event ? event->kind : static_cast<std::uint32_t>(signals.scores.size());
  if (event) signals.scores[event->kind] = event->score;
  return true;
}

}  // namespace detail
}  // namespace polycirc
