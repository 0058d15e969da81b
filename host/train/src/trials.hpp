#pragma once

#include "job.hpp"
#include "train/splits.hpp"

namespace polycirc::host {

/// Trains a candidate for one part in `haste` of the usual run, and scores it on the rows held out.
/// Even the thresholds are chosen without those.
Confusion run_trial(const Job& job, const Dataset& data, const Candidate& candidate,
                    const Split& split, unsigned haste, unsigned threads);
/// The same for each candidate, summed over the splits.
std::vector<Confusion> run_trials(const Job& job, const Dataset& data,
                                  std::span<const Candidate> candidates,
                                  std::span<const Split> splits, unsigned haste,
                                  const std::string& title);

}  // namespace polycirc::host
