#include "polycirc/stages/ranges.hpp"

#include <algorithm>
#include <type_traits>

#include "polycirc/stages/heads.hpp"
#include "stages/stage.hpp"

namespace polycirc {
namespace {

static_assert(sizeof(Watch) == 12 && std::has_unique_object_representations_v<Watch>);
constexpr std::size_t bytes_for_a_watch = sizeof(Watch) + sizeof(Extremes);

}  // namespace

std::uint32_t Watch::code_in(Row codes) const {
  return static_cast<std::uint32_t>(read_feature(codes, position, type) - lowest(type));
}

Extremes Watch::range(Extremes normal) const {
  if (normal.is_empty()) return {0, top()};
  const auto [least, most] = normal;
  const std::uint32_t margin = sort == Sort::category ? 0 : std::max(most - least, tolerance);
  const std::uint32_t below = sort == Sort::strength ? least - least / 4 : margin;
  return {least - (least > 0 ? std::min(below, least - 1) : 0),
          most + (most < top() ? std::min(margin, top() - 1 - most) : 0)};
}

Extremes Watch::widened(Extremes normal, std::uint32_t code) const {
  if (code > top()) return normal;
  if (normal.is_empty()) return {code, code};
  const auto [low, high] = range(normal);
  if (code < normal.least) normal.least = code < low ? low - 1 : code;
  if (code > normal.most) normal.most = code > high ? high + 1 : code;
  return normal;
}

unsigned Watch::oddness(std::uint32_t code, Extremes normal) const {
  if (code > top() || normal.is_empty() || normal.holds(code)) return 0;
  const auto [low, high] = range(normal);
  std::uint32_t distance = code < normal.least ? normal.least - code : code - normal.most;
  std::uint32_t room = code < normal.least ? normal.least - low : high - normal.most;
  unsigned odd = edge;
  for (; distance <= room / 2; room /= 2) --odd;
  for (; distance > room; distance /= 2) ++odd;
  return odd;
}

Ranges Ranges::in(std::span<const std::uint8_t> section) {
  const std::size_t count = section.size() / bytes_for_a_watch;
  // A section is aligned, as its file is.
  return {
      {reinterpret_cast<const Watch*>(section.data()), count},
      {reinterpret_cast<const Extremes*>(section.last(count * sizeof(Extremes)).data()), count}};
}

bool Ranges::pass(Row codes) const {
  for (std::size_t i = 0; i < watches.size(); ++i) {
    if (!watches[i].passes(watches[i].code_in(codes), extremes[i])) return false;
  }
  return true;
}

std::optional<std::uint32_t> Ranges::oddest(Row codes) const {
  std::optional<std::uint32_t> found;
  for (std::uint32_t i = 0, most = 0; i < watches.size(); ++i) {
    const unsigned odd = watches[i].oddness(watches[i].code_in(codes), extremes[i]);
    if (odd <= most) continue;
    most = odd;
    found = i;
  }
  return found;
}

namespace detail {

Status open_ranges(Opening& opening) {
  const Pipeline& model = opening.model;
  Stage& stage = opening.stage;
  const bool declines = head_of<DecisionHead>(model).value_or(DecisionHead{}).least_score > 0;
  if (stage.section.size() % bytes_for_a_watch != 0 || model.encoder().planes() ||
      (!declines && model.section(AlarmHead::tag).empty()))
    return Status::malformed;
  const Ranges ranges = Ranges::in(stage.section);
  // They lie in the order of the row, as logic meets them.
  std::uint32_t end = 0;
  for (const Watch& watch : ranges.watches) {
    if (watch.type > FeatureType::i32 || watch.sort > Watch::Sort::category)
      return Status::newer_format;
    if (watch.may_be_missing > 1 || watch.position < end ||
        std::uint64_t{watch.position} + size_bytes(watch.type) > model.encoder().row_bytes())
      return Status::malformed;
    end = watch.position + size_bytes(watch.type);
  }
  stage.input_bytes = stage.output_bytes = 4 * model.class_count();
  opening.keep(ranges);
  return Status::ok;
}

bool step_ranges(Signals& signals) {
  Ranges ranges = *static_cast<const Ranges*>(signals.opened);
  if (signals.learner != nullptr) ranges.extremes = signals.learner->extremes();
  // That is an anomaly model's alarm, and a classifier's "unknown".
  if (!ranges.pass(signals.codes))
    signals.class_index = static_cast<std::uint32_t>(signals.scores.size());
  return true;
}

}  // namespace detail
}  // namespace polycirc
