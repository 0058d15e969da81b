#pragma once

#include "../signals/alterations.hpp"
#include "model/event_card.hpp"
#include "train/train.hpp"

namespace polycirc::host {

/// A detector's score stands for even odds at this, and doubles them in so many more.
inline constexpr std::uint32_t even_score = 128;
inline constexpr std::uint32_t scores_per_octave = 8;

/// A recording, or a part of a long one, that is trained on or held out as a whole.
struct Take {
  Recording recording;
  std::vector<LabelledEvent> events;
  std::uint64_t samples = 0;
  /// Takes from one folder have one number.
  std::uint32_t source = 0;
  /// The run that holds it out. A short piece of background among longer ones has none: it was
  /// chosen for what it holds, and so says nothing of how often that happens.
  std::optional<std::uint32_t> fold = {};

  [[nodiscard]] bool is_clip() const { return !events.empty() && events[0].is_clip; }
};

/// Shares recordings out among up to so many folds. A group is kept whole, and so are neighbouring
/// files, which often have one speaker.
std::vector<Take> deal_into_folds(Recordings recordings, EventLists lists, std::uint32_t folds);

/// What stays the same while a detector is trained.
struct EventJob {
  const TrainOptions& options;
  Kernel kernel;
  std::vector<std::string> kinds;
  /// Only its channels and its rate are set.
  Framing framing = {};
  double rate_hz = 0;
  bool is_sound = false;
  Sensor sensor = {};
  Alterations alterations = {};
  /// Some events and some background, as codes.
  std::vector<std::vector<std::int16_t>> typical = {};
  std::vector<Take> takes = {};

  [[nodiscard]] double within_seconds() const {
    return options.within_seconds.value_or(usual_within_seconds);
  }
  [[nodiscard]] double seconds(std::uint64_t sample) const {
    return static_cast<double>(sample) / rate_hz;
  }
};

/// To compare detectors by: the events that they find at a few small numbers of false alarms.
std::uint64_t merit_of(const EventTally& tally);

}  // namespace polycirc::host
