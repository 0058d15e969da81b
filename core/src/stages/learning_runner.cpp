#include <algorithm>

#include "polycirc/stages/runner.hpp"
#include "stages/head.hpp"

namespace polycirc {
namespace {

std::size_t alarm_bytes(const Pipeline& model) {
  return model.task() == Task::anomaly ? sizeof(AlarmHead::State) : 0;
}

}  // namespace

std::size_t LearningRunner::bytes_needed(const Pipeline& model) {
  if (!model.learning_state()) return 0;
  return alarm_bytes(model) +
         CounterOptimiser::bytes_needed(model.network(), model.learning_state()->format);
}

Result<LearningRunner> LearningRunner::create(const Runner& runner, Arena& arena,
                                              std::span<const std::uint8_t> saved) {
  const Pipeline& model = *runner.model_;
  const std::optional<LearningState>& state = model.learning_state();
  if (!state) return Status::invalid_argument;
  const std::size_t size = alarm_bytes(model);
  if (!saved.empty() && saved.size() <= size) return Status::size_mismatch;
  const std::span alarm_state = arena.take<std::uint8_t>(size);
  const Result<CounterOptimiser> optimiser = CounterOptimiser::create(
      model.network(), state->format, saved.empty() ? state->counters : saved.subspan(size), arena);
  if (!optimiser) return optimiser.status();
  const detail::Bytes head = model.task() == Task::classify
                                 ? detail::Bytes()
                                 : model.section(size > 0 ? AlarmHead::tag : NumberHead::tag);
  std::ranges::copy(saved.empty() ? head.last(size) : saved.first(size), alarm_state.begin());
  return LearningRunner(runner, *optimiser, alarm_state, head.data());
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
    optimiser_.put(NetworkChange(network(), runner_.bits(),
                                 model.learning_state()->loss().put(scores, label)));
  }
  return answer;
}

void LearningRunner::learn_normal(std::uint32_t score) {
  auto alarm = detail::head_at<AlarmHead>(head_);
  alarm.state = detail::load<AlarmHead::State>(alarm_state_.data());
  if (const std::optional<unsigned> entry = alarm.forgotten_entry(network().fan_in())) {
    for (std::uint32_t table = 0; table < network().table_count(); ++table)
      optimiser_.put(TableChange{.table = table, .address = *entry, .delta = 1});
  }
  optimiser_.put(NetworkChange(network(), runner_.bits(), VoteChange::of_one_score(-1)));
  alarm.learn(score);
  detail::store(alarm_state_.data(), alarm.state);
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
                                                  : alarm_state_[index - weights]);
}

void LearningRunner::set_counter(std::size_t index, std::int8_t value) {
  const std::size_t weights = network().weight_count();
  if (index < weights) return optimiser_.set_counter(index, value);
  alarm_state_[index - weights] = static_cast<std::uint8_t>(value);
}

}  // namespace polycirc
