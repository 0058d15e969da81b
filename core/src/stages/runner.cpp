#include "polycirc/stages/runner.hpp"

#include "stages/stage.hpp"

namespace polycirc {

Runner::Runner(const Pipeline& model, Arena& arena)
    : model_(&model),
      scores_(arena.take_for_overwrite<std::uint32_t>(model.result_count())),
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
  detail::Signals signals{
      *model_, tables, scratch_,
      row,     bits_,  detail::has_heads ? scores_.first(tables.class_count()) : scores_};
  run_stages(model_->kinds_, signals);
  return Answer{signals.class_index, scores_};
}

Result<std::uint32_t> Pipeline::classify(Row row, std::span<std::uint8_t> bits,
                                         std::span<std::uint32_t> scores) const {
  if (bits.size() != encoder_.bit_count() || scores.size() != class_count())
    return Status::size_mismatch;
  if (scratch_bytes_ > 0 || result_count() > scores.size()) return Status::out_of_memory;
  const Result<Answer> answer = Runner(*this, scores, bits).run(row);
  if (!answer) return answer.status();
  return answer->class_index;
}

}  // namespace polycirc
