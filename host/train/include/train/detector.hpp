#pragma once

#include "model/event_card.hpp"
#include "train/train.hpp"

namespace polycirc::host {

inline constexpr double usual_false_alarms_per_hour = 1;

struct DetectorTraining {
  Training training;
  /// Of the same settings and threshold, on recordings that they were not trained on.
  EventCard validation;
};

/// The recordings were read for events. The result depends only on the arguments.
DetectorTraining train_detector(Recordings recordings, const SignalOptions& signal,
                                const TrainOptions& asked, Kernel kernel = Kernel::best());

/// With no false alarm in so many hours, a rate of one an hour is ruled out at 95 %. That is the
/// "rule of three".
inline constexpr double hours_to_vouch = 3;

/// The threshold for that rate, from how a detector did on recordings that were held out. If those
/// are too few to vouch for it, it warns.
std::uint32_t choose_threshold(const EventTally& tally, double false_alarms_per_hour);

/// That of a model's validation, if it has kept one.
std::optional<EventTally> tally_of(const Model& model);

}  // namespace polycirc::host
