#pragma once

#include <functional>

#include "family.hpp"

namespace polycirc::host {

/// How a way of training did on rows that it had not seen.
struct Trial {
  Scorecard card;
  /// For a classifier, some of those rows: their classes, and all their scores in turn.
  std::vector<std::uint32_t> labels = {};
  std::vector<std::uint32_t> scores = {};

  Trial& operator+=(const Trial& more);
};

Trial try_model(const Model& model, const Examples& held_out);

/// Runs so many trials side by side, and sums each run of `parts` of them. `trial` takes its number
/// and the threads that it may use.
std::vector<Trial> sum_trials(std::size_t count, std::size_t parts, unsigned threads,
                              const std::string& title,
                              const std::function<Trial(std::size_t, unsigned)>& trial);

/// Trains a candidate for one part in `haste` of the usual run, and scores it on the rows held out.
/// Even the thresholds are chosen without those.
Trial run_trial(const Job& job, const Dataset& data, const Candidate& candidate, const Split& split,
                unsigned haste, unsigned threads);
/// The same, summed over the splits.
Trial run_trials(const Job& job, const Dataset& data, const Candidate& candidate,
                 std::span<const Split> splits, unsigned haste, const std::string& title);

}  // namespace polycirc::host
