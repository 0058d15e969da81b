#pragma once

#include "../job.hpp"
#include "model/classes.hpp"

// A regression's tables are added one at a time, each to a part of the error that is left. That is
// Friedman's gradient boosting, with a table for a tree. A classifier's sampled steps leave noise
// in the weights, which hardly moves a winner but does spoil a number.

namespace polycirc::host {

/// Reads the labels as numbers, and names them anew by a few ranges of those, their strata.
/// Thresholds and splits then use the strata as they would classes.
void stratify(Labels& labels, const PlaceOf& place_of);

/// The labels of `data` have been through that.
Training train_on_targets(const Job& job, const Dataset& data, const FittedEncoder& encoder,
                          const TrainingPlan& plan);

}  // namespace polycirc::host
