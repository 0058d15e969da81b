#pragma once

#include "polycirc/stages/heads.hpp"
#include "trials.hpp"

// A classifier's heads, from the scores of rows that a trial of the same settings did not see.

namespace polycirc::host {

/// The softmax that trains it, for want of any such rows.
ProbabilityHead probabilities_of_training(const TrainingPlan& plan);

/// A trial that is just long enough for those heads, or nothing if the rows are too few.
std::optional<Trial> run_calibration_trial(const Job& job, const Dataset& data,
                                           const Candidate& candidate);

/// A copy with calibrated probabilities, which declines rows if the options say so.
StoredModel calibrated(const Model& model, const Trial& trial, const TrainOptions& options);

}  // namespace polycirc::host
