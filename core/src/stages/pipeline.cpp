#include "polycirc/stages/pipeline.hpp"

#include "image/sections.hpp"
#include "polycirc/bits/crc32.hpp"
#include "polycirc/stages/heads.hpp"
#include "stages/stage.hpp"

namespace polycirc {
namespace {

using detail::Bytes;
using detail::find_section;
using detail::Tag;

Status check_sections(Bytes file) {
  const Result<Bytes> sections = detail::open_container(file);
  if (!sections) return sections.status();
  for (detail::Reader in(*sections); !in.finished();) {
    const auto [tag, contents] = detail::next_section(in);
    if (!in.ok()) return Status::malformed;
    if (detail::is_named(tag) || detail::is_stage(tag)) {
      const bool repeats = find_section(file, tag).data() != contents.data();
      if (repeats || contents.empty()) return Status::malformed;
    } else if (detail::is_required(tag)) {
      return Status::newer_format;
    }
  }
  return Status::ok;
}

}  // namespace

Result<std::size_t> Pipeline::stored_size(std::span<const std::uint8_t> first_bytes) {
  return detail::declared_size(first_bytes);
}

Result<Pipeline> Pipeline::open(std::span<const std::uint8_t> bytes) {
  if (reinterpret_cast<std::uintptr_t>(bytes.data()) % alignment != 0) return Status::misaligned;
  if (const Status status = check_sections(bytes); status != Status::ok) return status;
  detail::Opening opening{.file = bytes};
  std::uint32_t kinds = 0;
  if (const Status status = open_stages(opening, kinds); status != Status::ok) return status;

  Pipeline model(bytes, *opening.encoder, *opening.tables);
  model.row_bytes_ = opening.row_bytes;
  model.scratch_bytes_ = opening.scratch_bytes;
  model.kinds_ = kinds;
#ifndef POLYCIRC_NEVER_LEARNS  // such firmware skips the section, and saves the flash
  if (const Bytes learning = find_section(bytes, Tag::learning); !learning.empty()) {
    const Result<LearningState> state =
        detail::read_learning_state(learning, find_section(bytes, Tag::balance), model.network_);
    if (!state) return state.status();
    model.learning_ = *state;
  }
#endif
  return model;
}

std::span<const std::uint8_t> Pipeline::section(std::string_view tag) const {
  return tag.size() == 4 ? find_section(bytes_, detail::tag_of(tag.data())) : Bytes{};
}

Task Pipeline::task() const {
  if (!detail::has_heads || class_count() > 1) return Task::classify;
  return section(AlarmHead::tag).empty() ? Task::regress : Task::anomaly;
}

std::uint32_t Pipeline::result_count() const {
  const bool has_probabilities = detail::has_heads && !section(ProbabilityHead::stage_tag).empty();
  return has_probabilities ? 2 * class_count() : class_count();
}

std::uint32_t Pipeline::label_count() const {
  return task() == Task::regress ? 1U << 16 : class_count();
}

std::uint32_t Pipeline::counter_count() const {
  return network_.weight_count() +
         (task() == Task::anomaly ? unsigned{sizeof(AlarmHead::State)} : 0);
}

std::uint32_t Pipeline::structure_id() const {
  std::uint32_t id =
      crc32(find_section(bytes_, Tag::wiring), crc32(find_section(bytes_, Tag::encoder)));
  for (detail::Reader in(detail::sections_of(bytes_)); !in.finished();) {
    const Bytes rest = in.rest();
    const Tag tag = detail::next_section(in).tag;
    if (detail::is_required(tag) && tag != Tag::encoder && tag != Tag::wiring &&
        tag != Tag::tables && !(detail::has_heads && detail::is_head(tag)))
      id = crc32(rest.first(rest.size() - in.rest().size()), id);
  }
  return id;
}

}  // namespace polycirc
