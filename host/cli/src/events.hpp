#pragma once

#include "input.hpp"
#include "model/event_card.hpp"
#include "model/lockstep.hpp"
#include "output.hpp"

// What the commands do for a detector.

namespace polycirc::host::cli {

/// The recordings stay in their files, where they can.
Recordings load_for_detector(const Model& model, const InputOptions& options, LabelUse use);

struct EventListing {
  bool as_json = false;
  bool as_csv = false;
  /// A file for a track of labels, or empty.
  std::string track_path;
};

/// Prints each event as it comes, unless they are wanted as the JSON that it returns.
Json list_events(const Model& model, const InputOptions& input, const EventListing& listing,
                 Lockstep& lockstep);

/// The figures that matter most, each under a key that starts with `prefix`.
Json headline_json(const EventCard& card, const std::string& prefix = {});
/// "found 9 of 10 events (90.00 %), with 2 false alarms in 1.5 hours (1.33 an hour)"
std::string headline_text(const EventCard& card);

/// All that `eval` finds.
Json results_json(const Model& model, const EventCard& card,
                  std::span<const StressedEvents> stressed);
/// The same, but for the headline.
void print_results(const Model& model, const EventCard& card,
                   std::span<const StressedEvents> stressed);

}  // namespace polycirc::host::cli
