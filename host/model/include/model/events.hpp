#pragma once

#include <functional>

#include "data/recordings.hpp"
#include "polycirc/stages/events.hpp"

// The events that recordings are marked with.

namespace polycirc::host {

/// In samples of a recording.
struct Stretch {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
};

struct LabelledEvent {
  std::uint32_t kind = 0;
  Stretch marked;
  bool is_clip = false;
  /// Where it happens. That is as it was marked, until `locate_in_clips` narrows a clip's.
  Stretch busy = marked;

  [[nodiscard]] bool is_point() const { return !is_clip && marked.end - marked.first <= 1; }
};

/// For each recording, in the order of their starts.
using EventLists = std::vector<std::vector<LabelledEvent>>;

/// The labels that are not the background's, which are that word and those of `normal`. It refuses
/// recordings that lack either.
std::vector<std::string> event_kinds(const Recordings& recordings,
                                     std::span<const std::string> normal);
/// Any other label is taken as background, with a warning.
EventLists events_of(const Recordings& recordings, std::span<const std::string> kinds,
                     std::span<const std::string> normal);

/// Takes the codes of the next few whole samples.
using CodeSink = std::function<void(std::span<const std::int16_t>)>;
void read_codes(const Recording& recording, std::span<const Feature> channels,
                const CodeSink& sink);

/// How much a recording moves, block by block.
class Activity {
 public:
  /// As that gate measures it.
  Activity(const Recording& recording, std::span<const Feature> channels, const ActivityGate& gate);
  /// In blocks that are short beside any event.
  Activity(const Recording& recording, std::span<const Feature> channels, double rate_hz);

  /// The blocks that it touches.
  [[nodiscard]] std::span<const std::uint32_t> in(Stretch stretch) const;
  /// The part that stands out, which is all of it if none does.
  [[nodiscard]] Stretch busiest(Stretch stretch) const;

 private:
  std::uint32_t block_;
  std::vector<std::uint32_t> blocks_;
};

void locate_in_clips(const Recording& recording, std::span<const Feature> channels, double rate_hz,
                     std::span<LabelledEvent> events);

/// A few megabytes of recordings that may be streamed, for what has to see their values at once.
struct Excerpt {
  Excerpt(const Recordings& whole, const EventLists& lists);

  Recordings recordings;
  /// Those of them that are of an event and what is around it.
  std::vector<Window> events;
};

}  // namespace polycirc::host
