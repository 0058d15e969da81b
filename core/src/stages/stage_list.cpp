// The calls are spelt out by the list, and not made through pointers, so that a call graph can
// bound a device's stack.

#include "stages/list.hpp"
#include "stages/stage.hpp"

namespace polycirc {
namespace detail {

#define DECLARE(kind, tag, place)       \
  Status open_##kind(Opening& opening); \
  bool step_##kind(Signals& signals);
POLYCIRC_STAGES(DECLARE)

namespace {

#define NUMBER(kind, tag, place) kind,
enum class Kind : std::uint8_t { POLYCIRC_STAGES(NUMBER) };

struct Listing {
  Tag tag = Tag::encoder;
  Kind kind = {};
  Place place = {};
};

/// Of the kinds that are built in.
constexpr auto listings = [] {
#define COUNT(kind, tag, place) +(built_in(#kind) ? 1 : 0)  // NOLINT(bugprone-macro-parentheses)
  std::array<Listing, 0 POLYCIRC_STAGES(COUNT)> all;
  auto* next = all.data();
#define LIST(kind, tag, place) \
  if (built_in(#kind)) *next++ = {tag_of(tag), Kind::kind, Place::place};
  POLYCIRC_STAGES(LIST)
  return all;
}();

/// Two tags stand for the first kinds of encoder and of tables, unless another section is there.
bool is_overruled(Bytes file, Tag tag) {
  const auto has = [file](Tag other) { return !find_section(file, other).empty(); };
  return (built_in("wide_tables") && tag == Tag::wiring && has(Tag::wide)) ||
         (built_in("planes") && (tag == Tag::wiring || tag == Tag::encoder) && has(Tag::slide));
}

/// Out of line, so that its frame is gone when the stage is opened.
[[gnu::noinline]] bool find_stage(Bytes file, std::uint32_t index, Stage& stage) {
  for (unsigned turn = 0; turn <= static_cast<unsigned>(Place::last); ++turn) {
    for (Reader in(sections_of(file)); !in.finished();) {
      const Section section = next_section(in);
      for (const auto& [tag, kind, place] : listings) {
        if (place != Place(turn) || tag != section.tag || is_overruled(file, tag) || index-- != 0)
          continue;
        stage = {section.contents, static_cast<std::uint8_t>(kind), place};
        return true;
      }
    }
  }
  return false;
}

}  // namespace

std::optional<Place> place_of(Tag tag) {
  for (const Listing& listing : listings) {
    if (listing.tag == tag) return listing.place;
  }
  return std::nullopt;
}

Status open_stage(std::uint32_t index, Opening& opening) {
  if (!find_stage(opening.model.bytes(), index, opening.stage)) return Status::not_yet;
#define OPEN(name, tag, place)                                               \
  if constexpr (built_in(#name)) {                                           \
    if (Kind(opening.stage.kind) == Kind::name) return open_##name(opening); \
  }
  POLYCIRC_STAGES(OPEN)
  return Status::malformed;
}

bool step_stages(std::span<const OpenStage> stages, std::uint8_t* state, Signals& signals) {
  for (const OpenStage& stage : stages) {
    signals.opened = stage.opened;
    signals.state = state + stage.state_at;
#define STEP(name, tag, place)                                                 \
  if constexpr (built_in(#name)) {                                             \
    if (Kind(stage.kind) == Kind::name && !step_##name(signals)) return false; \
  }
    POLYCIRC_STAGES(STEP)
  }
  return true;
}

}  // namespace detail

std::string_view Stage::name() const {
#define NAME(name, tag, place) \
  if (detail::Kind(kind) == detail::Kind::name) return {#name, sizeof #name - 1};
  POLYCIRC_STAGES(NAME)
  return {};
}

}  // namespace polycirc
