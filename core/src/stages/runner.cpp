#include "polycirc/stages/runner.hpp"

#include "stages/stage.hpp"

namespace polycirc {

Runner::Runner(const Pipeline& model, Arena& arena)
    : model_(&model),
      scores_(arena.take_for_overwrite<std::uint32_t>(model.class_count())),
      bits_(arena.take_for_overwrite<std::uint8_t>(model.encoder().bit_count())),
      scratch_(reinterpret_cast<std::uint8_t*>(
          arena.take_for_overwrite<std::uint32_t>((model.scratch_bytes_ + 3) / 4).data())) {}

std::size_t Runner::bytes_needed(const Pipeline& model) {
  Arena meter;
  static_cast<void>(Runner(model, meter));
  return meter.bytes_needed();
}

Result<Runner> Runner::create(const Pipeline& model, Arena& arena) {
  const Runner runner(model, arena);
  if (arena.exhausted()) return Status::out_of_memory;
  return runner;
}

Result<Answer> Runner::run(Row row, const TableNetwork& tables) {
  if (row.size() != model_->row_bytes()) return Status::size_mismatch;
  detail::Signals signals{*model_, tables, scratch_, row, bits_, scores_};
  run_stages(model_->kinds_, signals);
  return Answer{signals.class_index, scores_};
}

Result<std::uint32_t> Pipeline::classify(Row row, std::span<std::uint8_t> bits,
                                         std::span<std::uint32_t> scores) const {
  if (bits.size() != encoder_.bit_count() || scores.size() != class_count())
    return Status::size_mismatch;
  if (scratch_bytes_ > 0) return Status::out_of_memory;
  const Result<Answer> answer = Runner(*this, scores, bits).run(row);
  if (!answer) return answer.status();
  return answer->class_index;
}

std::size_t LearningRunner::bytes_needed(const Pipeline& model) {
  if (!model.learning_state()) return 0;
  return CounterOptimiser::bytes_needed(model.network(), model.learning_state()->format);
}

Result<LearningRunner> LearningRunner::create(const Runner& runner, Arena& arena,
                                              std::span<const std::uint8_t> counters) {
  const std::optional<LearningState>& state = runner.model_->learning_state();
  if (!state) return Status::invalid_argument;
  const Result<CounterOptimiser> optimiser =
      CounterOptimiser::create(runner.model_->network(), state->format,
                               counters.empty() ? state->counters : counters, arena);
  if (!optimiser) return optimiser.status();
  return LearningRunner(runner, *optimiser);
}

Result<Answer> LearningRunner::learn(Row row, std::uint32_t label) {
  if (label >= runner_.scores_.size()) return Status::invalid_argument;
  const Result<Answer> answer = run(row);
  if (!answer) return answer;
  const VoteChange votes = runner_.model_->learning_state()->loss().put(answer->scores, label);
  optimiser_.put(NetworkChange(optimiser_.get(), runner_.bits_, votes));
  return answer;
}

}  // namespace polycirc
