#include "polycirc/stages/runner.hpp"

#include <algorithm>

#include "polycirc/models/sliding.hpp"
#include "stages/list.hpp"
#include "stages/stage.hpp"

namespace polycirc {
namespace {

std::uint8_t* take_aligned(Arena& arena, std::uint32_t bytes) {
  return reinterpret_cast<std::uint8_t*>(
      arena.take_for_overwrite<std::uint32_t>((bytes + 3) / 4).data());
}

}  // namespace

std::uint32_t Runner::open_stages(Arena& lasting, Arena& scratch) {
  const std::span stages = lasting.take_for_overwrite<detail::OpenStage>(model_->stage_count());
  detail::Opening opening{*model_, lasting, scratch};
  for (std::uint32_t i = 0, at = 0; open_stage(i, opening) == Status::ok; ++i) {
    constexpr std::uint32_t within_limit = (1U << limits::state_size_bits) - 1;
    // One with no state may be stepped with none, and a null pointer takes no offset.
    const std::uint32_t state_at = opening.stage.state_bytes > 0 ? at : 0;
    if (!stages.empty()) stages[i] = {opening.opened, state_at & within_limit, opening.stage.kind};
    at += (opening.stage.state_bytes + 3) / 4 * 4;
  }
  stages_ = stages.data();
  if (detail::built_to_stream && !model_->row_skips_first_)
    row_state_ = take_aligned(scratch, model_->state_bytes());
  return opening.work_bytes;
}

std::size_t Runner::bytes_needed(const Pipeline& model) {
  Arena meter;
  static_cast<void>(create(model, meter));
  return meter.bytes_needed();
}

Result<Runner> Runner::create(const Pipeline& model, Arena& lasting, Arena& scratch) {
  Runner runner(model, scratch.take_for_overwrite<std::uint32_t>(model.result_count()).data());
  runner.bits_ = take_aligned(
      scratch, std::max(runner.open_stages(lasting, scratch), model.encoder().bit_count()));
  if (lasting.exhausted() || scratch.exhausted()) return Status::out_of_memory;
  return runner;
}

bool Runner::end_frames(std::uint8_t* state, std::uint32_t end, detail::Signals& signals) const {
  const detail::OpenStage* const pool = stages_ + model_->encoder_index_ - 1;
  bool answers = false;
  for (std::uint32_t left = model_->tail_ + 1U; left-- > 0;) {
    signals.codes = {};
    answers = step_stages({left > 0 ? stages_ : pool, stages_ + end}, state, signals);
  }
  std::fill_n(state, model_->state_bytes(), 0);
  return answers;
}

bool Runner::step_picture(std::uint8_t* state, Row lines, std::uint32_t end,
                          detail::Signals& signals) const {
  const std::uint32_t& taken = *reinterpret_cast<std::uint32_t*>(state);
  do {
    if (lines.empty() && taken < model_->hop()) return false;
    signals.codes = lines.first(lines.empty() ? 0 : model_->step_bytes());
    lines = lines.subspan(signals.codes.size());
  } while (!step_stages({stages_, end}, state, signals));
  std::fill_n(state, model_->state_bytes(), 0);
  return true;
}

[[gnu::always_inline]] inline bool Runner::step_through(const State* stream, Row inputs,
                                                        std::uint32_t end,
                                                        detail::Signals& signals) const {
  if (!detail::built_to_stream) {
    signals.codes = inputs;
    return step_stages({stages_, end}, nullptr, signals);
  }
  const bool skips_first = stream == nullptr && model_->row_skips_first_;
  const std::size_t size = skips_first || inputs.empty() ? inputs.size() : model_->step_bytes();
  if (stream == nullptr && !skips_first) std::fill_n(row_state_, model_->state_bytes(), 0);
  std::uint8_t* const state = stream != nullptr ? stream->data() : row_state_;
  if (model_->takes_lines()) return step_picture(state, inputs, end, signals);
  const bool has_tail = detail::built_in("frames") && model_->tail_ > 0;
  if (has_tail && inputs.empty()) return end_frames(state, end, signals);
  if (has_tail && stream == nullptr) {
    const std::size_t count = detail::load<std::uint32_t>(inputs.last(4).data());
    inputs = inputs.first(size * std::clamp<std::size_t>(count, 1, (inputs.size() - 4) / size));
  }
  for (;; inputs = inputs.subspan(size)) {
    signals.codes = inputs.first(size);
    const bool answers =
        step_stages({stages_ + (skips_first ? 1 : 0), stages_ + end}, state, signals);
    if (inputs.size() == size)
      return has_tail && stream == nullptr ? end_frames(state, end, signals) : answers;
  }
}

Result<Answer> Runner::advance(Row input, const State* stream, LearningRunner* learner) {
  if (!detail::built_to_stream || stream == nullptr) {
    if (input.size() != model_->row_bytes()) return Status::size_mismatch;
  } else if (stream->size() != model_->state_bytes() ||
             (!input.empty() && input.size() != model_->step_bytes())) {
    return Status::size_mismatch;
  } else if (reinterpret_cast<std::uintptr_t>(stream->data()) % 4 != 0) {
    return Status::misaligned;
  } else if (input.empty() && model_->hop() != 0) {
    std::ranges::fill(*stream, 0);
    return Status::not_yet;
  }
  detail::Signals signals{learner != nullptr ? learner->network() : model_->network(),
                          learner,
                          {},
                          bits_,
                          {scores_, model_->class_count()}};
  if (!step_through(stream, input, model_->stage_count(), signals)) return Status::not_yet;
  if (detail::built_in("ranges") && learner != nullptr) learner->codes_ = signals.codes.data();
  return Answer{signals.class_index, {scores_, model_->result_count()}};
}

Result<Row> Runner::codes_of(Row row) {
  if (row.size() != model_->row_bytes()) return Status::size_mismatch;
  detail::Signals signals{model_->network(), nullptr, {}, bits_, {}};
  step_through(nullptr, row, model_->encoder_index_, signals);
  return signals.codes;
}

Result<std::uint32_t> Pipeline::classify(Row row, std::span<std::uint8_t> bits,
                                         std::span<std::uint32_t> scores) const {
  if (bits.size() != encoder_.bit_count() || scores.size() != class_count() ||
      row.size() != row_bytes_)
    return Status::size_mismatch;
  if (stage_count_ == 2 && encoder_.encode(row, bits) == Status::ok)
    return classify_in_place(network_, bits, scores);
  // Enough to open any encoder, a head and ranges.
  std::array<std::byte, 64 * sizeof(void*) + 64> memory;
  Arena arena(memory);
  Runner runner(*this, scores.data());
  runner.bits_ = bits.data();
  if (runner.open_stages(arena, arena) > 0 || arena.exhausted() || result_count() > scores.size())
    return Status::out_of_memory;
  return runner.run(row)->class_index;
}

}  // namespace polycirc
