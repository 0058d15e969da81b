#include "polycirc/stages/pipeline.hpp"

#include "image/sections.hpp"
#include "polycirc/bits/crc32.hpp"
#include "polycirc/stages/events.hpp"
#include "polycirc/stages/heads.hpp"
#include "polycirc/stages/ranges.hpp"
#include "stages/list.hpp"
#include "stages/stage.hpp"

namespace polycirc {
namespace {

using detail::Bytes;
using detail::find_section;
using detail::Tag;

[[gnu::noinline]] Status check_sections(Bytes file) {
  const Result<Bytes> sections = detail::open_container(file);
  if (!sections) return sections.status();
  for (detail::Reader in(*sections); !in.finished();) {
    const auto [tag, contents] = detail::next_section(in);
    if (!in.ok()) return Status::malformed;
    if (const std::optional<Place> place = detail::place_of(tag); place || detail::is_named(tag)) {
      const bool repeats =
          place != Place::features && find_section(file, tag).data() != contents.data();
      if (repeats || contents.empty()) return Status::malformed;
    } else if (detail::is_required(tag)) {
      return Status::newer_format;
    }
  }
  return Status::ok;
}

/// A learner takes its limit for unknown rows from its rule, and anything else from the head.
[[gnu::noinline]] bool limits_agree(const Pipeline& model) {
  const std::optional<LearningState>& state = model.learning_state();
  if (!state || state->rule == nullptr) return true;
  const Bytes head = model.section(DecisionHead::tag);
  const std::uint32_t least =
      head.empty() ? 0 : detail::load<DecisionHead>(head.data()).least_score;
  return state->rule->state.least_score() == least && (least > 0 || state->rule->rise == 0);
}

}  // namespace

Result<std::size_t> Pipeline::stored_size(std::span<const std::uint8_t> first_bytes) {
  return detail::declared_size(first_bytes);
}

Result<Pipeline> Pipeline::with_tables(std::span<const std::uint8_t> bytes) {
  if (reinterpret_cast<std::uintptr_t>(bytes.data()) % alignment != 0) return Status::misaligned;
  if (const Status status = check_sections(bytes); status != Status::ok) return status;
  const Result<Encoder> encoder = detail::EncoderSection::read(find_section(bytes, Tag::encoder));
  if (!encoder) return encoder.status();
  const Result<TableNetwork> tables = detail::read_tables(bytes, *encoder);
  if (!tables) return tables.status();
  return Pipeline(bytes, *encoder, *tables);
}

Result<Pipeline> Pipeline::open(std::span<const std::uint8_t> bytes) {
  Result<Pipeline> model = with_tables(bytes);
  Status status = model ? model->join_stages() : model.status();
  if constexpr (detail::built_in("learning")) {
    if (status == Status::ok && !find_section(bytes, Tag::learning).empty()) {
      status = detail::read_learning_state(
          bytes, model->network_, model->learning_.emplace(LearningState{CounterFormat(0), 0, {}}));
    }
  }
  if (detail::built_in("learning") && status == Status::ok && !limits_agree(*model))
    status = Status::malformed;
  if (status != Status::ok) model.fail(status);
  return model;
}

Status Pipeline::add_pace(const Stage& stage) {
  if (!detail::built_to_stream || hop_ == 0) return Status::malformed;
  row_skips_first_ = stage.only_gathers;
  if (stage_count_ > 0 && (stage.only_gathers || (stage.hop == 0 && !stage.needs_frames)))
    return Status::malformed;
  constexpr std::uint32_t most = (1U << limits::state_size_bits) - 4;
  if (stage.state_bytes > most - state_bytes_ || stage.hop > most / hop_ ||
      stage.window - 1 > (most - row_bytes_) / step_bytes_ / hop_)
    return Status::past_limit;
  row_bytes_ += (stage.window - 1) * hop_ * step_bytes_;
  state_bytes_ += (stage.state_bytes + 3) / 4 * 4;
  hop_ *= stage.hop;
  return Status::ok;
}

bool Pipeline::may_follow(const Stage& stage, std::optional<std::uint32_t> capacity) const {
  if (stage.takes_samples) return stage_count_ == (stage.takes_blocks ? 1 : 0);
  if (stage.place != Place::features) return !capacity || (*capacity > 0) == (hop_ == 0);
  if (!capacity) return !stage.needs_frames;
  // A picture meets one layer at least, and ends at its pool.
  if (takes_lines()) return stage.input_lines > 0 && (stage_count_ > 1 || stage.output_lines > 0);
  // However short a recording is, its tail then reaches the pool.
  return stage.needs_frames && (*capacity == 0 || stage.window == 1);
}

Status Pipeline::join_stages() {
  Arena none;
  detail::Opening opening{*this, none, none};
  const Stage& stage = opening.stage;
  std::uint32_t flowing = 0;
  std::uint32_t lines = 0;
  unsigned encoders_and_tables = 0;
  std::optional<std::uint32_t> capacity;
  for (Status status{}; (status = open_stage(stage_count_, opening)) != Status::not_yet;
       ++stage_count_) {
    if (stage_count_ == 0) row_bytes_ = step_bytes_ = flowing = stage.input_bytes;
    if ((detail::built_in("frames") || detail::built_in("lines")) && status == Status::ok) {
      if (!may_follow(stage, capacity) ||
          stage.input_lines != std::exchange(lines, stage.output_lines))
        return Status::malformed;
      takes_lines_ = takes_lines_ || lines > 0;
      if (stage.takes_samples) capacity = stage.capacity;
      tail_ |= stage.tail;
    }
    if (status == Status::ok && stage.state_bytes > 0) status = add_pace(stage);
    if (status != Status::ok) return status;
    if (stage_count_ == limits::stages) return Status::past_limit;
    if (stage.input_bytes != std::exchange(flowing, stage.output_bytes)) return Status::malformed;
    if (stage.place == Place::features) ++encoder_index_;
    if (stage.place == Place::encoding || stage.place == Place::tables) ++encoders_and_tables;
  }
  if (capacity > 0U) row_bytes_ = *capacity * step_bytes_;
  if (hop_ == 0) row_bytes_ += 4;  // for the count of the samples
  result_count_ = static_cast<std::uint16_t>(flowing / 4);
  task_ = opening.task;
  // A detector has no other head.
  const bool suits_task = detail::built_in("event") && !section(EventHead::tag).empty()
                              ? stage_count_ == encoder_index_ + 3
                              : (class_count() > 1) == (task_ == Task::classify);
  return encoders_and_tables == 2 && suits_task ? Status::ok : Status::malformed;
}

Stage Pipeline::stage(std::uint32_t index) const {
  Arena none;
  detail::Opening opening{*this, none, none};
  require(open_stage(index, opening) == Status::ok);
  return opening.stage;
}

std::string_view Pipeline::other_stage() const {
  for (std::uint32_t i = 0; i < stage_count_ && stage_count_ > 2; ++i) {
    const Stage each = stage(i);
    if (each.place != Place::encoding && each.place != Place::tables && !each.only_gathers)
      return each.name();
  }
  return {};
}

std::span<const std::uint8_t> Pipeline::section(std::string_view tag) const {
  return tag.size() == 4 ? find_section(bytes_, detail::tag_of(tag.data())) : Bytes{};
}

std::uint32_t Pipeline::label_count() const {
  return task() == Task::regress ? 1U << 16 : class_count();
}

std::array<Bytes, 2> Pipeline::learnt_parts() const {
  std::array<Bytes, 2> parts;
  if (task() == Task::anomaly) {
    parts[0] = section(AlarmHead::tag).last(sizeof(AlarmHead::State));
  } else if (learning_ && learning_->rule != nullptr) {
    parts[0] = head_bytes(learning_->rule->state);
  }
  if constexpr (detail::built_in("ranges")) {
    const Bytes ranges = section(Ranges::tag);
    parts[1] = ranges.subspan(Ranges::in(ranges).watches.size_bytes());
  }
  return parts;
}

std::uint32_t Pipeline::counter_count() const {
  const auto [rule, extremes] = learnt_parts();
  return network_.weight_count() + static_cast<std::uint32_t>(rule.size() + extremes.size());
}

std::uint32_t Pipeline::structure_id() const {
  std::uint32_t id =
      crc32(find_section(bytes_, Tag::wiring), crc32(find_section(bytes_, Tag::encoder)));
  for (detail::Reader in(detail::sections_of(bytes_)); !in.finished();) {
    const Bytes rest = in.rest();
    const Tag tag = detail::next_section(in).tag;
    if (detail::is_required(tag) && tag != Tag::encoder && tag != Tag::wiring &&
        tag != Tag::tables && detail::place_of(tag) < Place::head)
      id = crc32(rest.first(rest.size() - in.rest().size()), id);
  }
  if constexpr (detail::built_in("ranges")) {
    const Bytes ranges = section(Ranges::tag);
    id = crc32(ranges.first(Ranges::in(ranges).watches.size_bytes()), id);
  }
  return id;
}

}  // namespace polycirc
