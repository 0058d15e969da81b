#pragma once

#include <array>

#include "model/events.hpp"
#include "stages/stored_model.hpp"

// How a detector did on labelled recordings.

namespace polycirc::host {

/// How long after its end an event may be reported, unless the user says otherwise.
inline constexpr double usual_within_seconds = 1;

/// Where a sample lies in its file.
struct Moment {
  Moment(const Recording& recording, std::uint64_t index, double rate_hz);

  std::string file;
  std::uint64_t sample;
  /// By the file's clock, if it has one.
  double seconds;
};

/// What each threshold would have given.
struct EventTally {
  /// The section in which a model keeps that of its validation.
  static constexpr std::string_view tag = "curv";

  struct Point {
    std::uint64_t found = 0;
    std::uint64_t false_alarms = 0;

    friend bool operator==(const Point&, const Point&) = default;
  };

  std::uint64_t events = 0;
  double hours = 0;
  std::array<Point, EventHead::never + 1> at = {};

  [[nodiscard]] std::optional<double> detection_rate(std::uint32_t threshold) const;
  [[nodiscard]] double false_alarms_per_hour(std::uint32_t threshold) const;
};

struct EventOutcome {
  enum class Verdict : std::uint8_t { found, missed, false_alarm };

  Verdict verdict = Verdict::found;
  std::uint32_t kind = 0;
  /// A missed event's is the best that its kind reached in time.
  std::uint32_t score = 0;
  /// Of the report, or of the start of a missed event.
  Moment moment;
  /// The same, with all the recordings end to end.
  double elapsed_hours = 0;
  /// From a found event's end.
  double latency_seconds = 0;
};

struct EventCard {
  std::uint32_t threshold = 0;
  EventTally tally = {};
  /// At that threshold, in the order of time.
  std::vector<EventOutcome> outcomes = {};

  /// Adds recordings that follow.
  EventCard& operator+=(const EventCard& later);

  [[nodiscard]] std::uint64_t found() const { return tally.at.at(threshold).found; }
  [[nodiscard]] std::uint64_t false_alarms() const { return tally.at.at(threshold).false_alarms; }
  [[nodiscard]] std::optional<double> median_latency_seconds() const;
  /// Rising thresholds, its own among them. Each other one trades events for false alarms.
  [[nodiscard]] std::vector<std::uint32_t> curve() const;
};

/// Matches what a detector reports in one recording with its events, at every threshold at once.
/// A report goes to the earliest event of its kind that is still open and not yet found.
class EventJudge {
 public:
  /// The first three must outlive it.
  EventJudge(const Model& model, const Recording& recording, std::span<const LabelledEvent> events,
             double within_seconds);

  /// The samples for which to go on listening after the recording. A clip may end with its event,
  /// and a device would not stop there.
  [[nodiscard]] std::uint64_t overrun() const;
  /// Takes the smoothed scores of a detector that reports nothing.
  void take(std::uint64_t sample, Scores scores);
  EventCard finish() &&;

 private:
  /// The event that a report is of, if any.
  std::optional<std::size_t> match(std::uint32_t threshold, std::uint32_t kind,
                                   std::uint64_t sample);
  void add(EventOutcome::Verdict verdict, Event event, std::uint64_t sample,
           double latency_samples = 0);

  EventHead head_;
  double rate_hz_;
  const Recording& recording_;
  std::span<const LabelledEvent> events_;
  std::uint64_t within_;
  EventCard card_;
  /// For each threshold: its watch, and for each kind the first event that it may yet find.
  std::vector<std::uint32_t> watches_;
  std::vector<std::size_t> next_events_;
  /// No threshold above this has had a peak.
  std::uint32_t highest_ = 0;
  /// For each event, and the first whose time is not over.
  std::vector<std::uint32_t> best_scores_;
  std::vector<bool> is_found_;
  std::size_t first_open_ = 0;
};

/// Listens to each recording on the host.
EventCard judge_events(const Model& model, const Recordings& recordings, const EventLists& lists,
                       double within_seconds, unsigned threads);
/// The recordings' events of the model's kinds. It warns if their strength is not that of training.
EventLists events_for(const Model& model, const Recordings& recordings);

struct StressedEvents {
  std::string change;
  EventCard card;
};

// Each of these is a line of headings, and then lines of cells.

/// A few points of the curve, around the card's own.
std::vector<std::vector<std::string>> curve_cells(const EventCard& card);
/// Every miss and every false alarm.
std::vector<std::vector<std::string>> error_cells(const Model& model, const EventCard& card);
std::vector<std::vector<std::string>> stress_cells(std::span<const StressedEvents> results);

}  // namespace polycirc::host
