// The calls are spelt out by the list, and not made through pointers, so that a call graph can
// bound a device's stack.

#include "stages/list.hpp"
#include "stages/stage.hpp"

namespace polycirc {
namespace detail {

#define DECLARE(kind, tag)                             \
  Status open_##kind(Bytes section, Opening& opening); \
  void run_##kind(Signals& signals);
POLYCIRC_STAGES(DECLARE)

bool is_stage(Tag wanted) {
#define MATCH(kind, tag) \
  if (wanted == tag_of(tag)) return true;
  POLYCIRC_STAGES(MATCH)
  return false;
}

bool is_head([[maybe_unused]] Tag wanted) {
  POLYCIRC_HEADS(MATCH)
  return false;
}

Status open_stages(Opening& opening, std::uint32_t& kinds) {
  std::uint32_t bit = 1;
#define OPEN(kind, tag)                                                                           \
  if (const Bytes section = find_section(opening.file, tag_of(tag)); !section.empty()) {          \
    if (const Status status = open_##kind(section, opening); status != Status::ok) return status; \
    kinds |= bit;                                                                                 \
  }                                                                                               \
  bit <<= 1;
  POLYCIRC_STAGES(OPEN)
  return opening.tables && (opening.tables->class_count() > 1 || opening.explains_score)
             ? Status::ok
             : Status::malformed;
}

void run_stages(std::uint32_t kinds, Signals& signals) {
#define RUN(kind, tag)                        \
  if ((kinds & 1U) != 0) run_##kind(signals); \
  kinds >>= 1;
  POLYCIRC_STAGES(RUN)
}

}  // namespace detail

std::string_view Pipeline::other_stage() const {
#define NAME(kind, tag)                                                                   \
  if (constexpr auto own = detail::tag_of(tag);                                           \
      own != detail::Tag::encoder && own != detail::Tag::wiring && !section(tag).empty()) \
    return {#kind, sizeof #kind - 1};
  POLYCIRC_STAGES(NAME)
  return {};
}

}  // namespace polycirc
