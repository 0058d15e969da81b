#include <algorithm>

#include "polycirc/stages/runner.hpp"
#include "stages/head.hpp"

namespace polycirc {

std::size_t LearningRunner::bytes_needed(const Pipeline& model) {
  if (!model.learning_state()) return 0;
  return Arena::bytes_for<std::uint32_t>((model.counter_count() - model.network().weight_count()) /
                                         4) +
         CounterOptimiser::bytes_needed(model.network(), model.learning_state()->format);
}

Result<LearningRunner> LearningRunner::create(const Runner& runner, Arena& arena,
                                              std::span<const std::uint8_t> saved) {
  const Pipeline& model = *runner.model_;
  const std::optional<LearningState>& state = model.learning_state();
  if (!state) return Status::invalid_argument;
  const auto [rule, extremes] = model.learnt_parts();
  const std::size_t size = rule.size() + extremes.size();
  if (!saved.empty() && saved.size() <= size) return Status::size_mismatch;
  auto* const parts = reinterpret_cast<std::uint8_t*>(arena.take<std::uint32_t>(size / 4).data());
  const Result<CounterOptimiser> optimiser = CounterOptimiser::create(
      model.network(), state->format, saved.empty() ? state->counters : saved.subspan(size), arena);
  if (!optimiser) return optimiser.status();
  if (saved.empty()) {
    std::ranges::copy(extremes, std::ranges::copy(rule, parts).out);
  } else {
    std::ranges::copy(saved.first(size), parts);
  }
  const detail::Bytes head =
      model.task() == Task::classify
          ? detail::Bytes()
          : model.section(model.task() == Task::anomaly ? AlarmHead::tag : NumberHead::tag);
  return LearningRunner(runner, *optimiser, {parts, size}, rule.size(), head.data());
}

Result<Answer> LearningRunner::learn(Row row, std::uint32_t label) {
  const Pipeline& model = *runner_.model_;
  if (label >= model.label_count()) return Status::invalid_argument;
  const Result<Answer> answer = run(row);
  if (!answer) return answer;
  const Scores scores = answer->scores.first(model.class_count());
  if (detail::built_in("alarm") && model.task() == Task::anomaly) {
    learn_normal(scores[0]);
  } else if (detail::built_in("number") && model.task() == Task::regress) {
    learn_number(scores[0], label);
  } else {
    learn_class(scores, label);
  }
  if constexpr (detail::built_in("ranges")) widen_ranges();
  return answer;
}

void LearningRunner::learn_class(Scores scores, std::uint32_t label) {
  const LearningState& state = *runner_.model_->learning_state();
  // With no rule of its own, each lesson is the first of a run.
  ClassRule rule = state.rule != nullptr ? *state.rule : ClassRule{};
  if (state.rule != nullptr) rule.state = detail::head_at<ClassRule::State>(parts_.data());
  const VoteChange change =
      rule.learn(scores, label, state.margin, state.head_starts, network().highest_score());
  optimiser_.put(NetworkChange(network(), runner_.bits(), change));
  if (state.rule != nullptr) detail::store(parts_.data(), rule.state);
}

void LearningRunner::widen_ranges() {
  const std::span<Extremes> all = own_extremes();
  if (all.empty()) return;
  const Pipeline& model = *runner_.model_;
  const Row codes(codes_, model.encoder().row_bytes());
  for (std::size_t i = 0; const Watch& watch : Ranges::of(model).watches) {
    all[i] = watch.widened(all[i], watch.code_in(codes));
    ++i;
  }
}

void LearningRunner::learn_normal(std::uint32_t score) {
  auto alarm = detail::head_at<AlarmHead>(head_);
  alarm.state = detail::load<AlarmHead::State>(parts_.data());
  if (const std::optional<unsigned> entry = alarm.forgotten_entry(network().fan_in())) {
    for (std::uint32_t table = 0; table < network().table_count(); ++table)
      optimiser_.put(TableChange{.table = table, .address = *entry, .delta = 1});
  }
  optimiser_.put(NetworkChange(network(), runner_.bits(), VoteChange::of_one_score(-1)));
  alarm.learn(score);
  detail::store(parts_.data(), alarm.state);
}

void LearningRunner::learn_number(std::uint32_t score, std::uint32_t target) {
  const auto number = detail::head_at<NumberHead>(head_);
  for (std::uint32_t table = 0, tables = network().table_count(); table < tables; ++table) {
    if (!number.moves(table, tables, score, target)) continue;
    optimiser_.put(TableChange{.table = table,
                               .address = network().address(table, runner_.bits()),
                               .delta = target > score ? 1 : -1});
  }
}

std::int8_t LearningRunner::counter(std::size_t index) const {
  const std::size_t weights = network().weight_count();
  return static_cast<std::int8_t>(index < weights ? optimiser_.counter(index)
                                                  : parts_[index - weights]);
}

void LearningRunner::set_counter(std::size_t index, std::int8_t value) {
  const std::size_t weights = network().weight_count();
  if (index < weights) return optimiser_.set_counter(index, value);
  parts_[index - weights] = static_cast<std::uint8_t>(value);
}

}  // namespace polycirc
