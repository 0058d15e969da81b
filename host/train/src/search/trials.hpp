#pragma once

#include <functional>

#include "family.hpp"
#include "polycirc/stages/heads.hpp"

namespace polycirc::host {

/// How a way of training did on rows that it had not seen.
struct Trial {
  Scorecard card;
  /// For a classifier, some of those rows: their classes, and all their scores in turn.
  std::vector<std::uint32_t> labels = {};
  std::vector<std::uint32_t> scores = {};
  /// If it is to decline rows, the best score of each of some made-up ones.
  std::vector<std::uint32_t> stranger_tops = {};

  Trial& operator+=(const Trial& more);
};

Trial try_model(const Model& model, const Examples& held_out);
/// Whether one is ahead of the other by more than chance would put it, and by over `least` errors.
/// If one was scored on more rows, its errors count in proportion.
bool is_clearly_better(const Trial& one, const Trial& other, const TrainOptions& options,
                       double least = 0);

/// Runs so many trials side by side, and sums each run of `parts` of them. `trial` takes its number
/// and the threads that it may use. Its notes and warnings are dropped.
std::vector<Trial> sum_trials(std::size_t count, std::size_t parts, unsigned threads,
                              const std::string& title,
                              const std::function<Trial(std::size_t, unsigned)>& trial);

/// Trains a candidate, and scores it on the rows held out. Even the thresholds are chosen without
/// those.
Trial run_trial(const Job& job, const Dataset& data, const Candidate& candidate, const Split& split,
                const Effort& effort);
/// The same for one part in `haste` of the usual run, summed over the splits.
Trial run_trials(const Job& job, const Dataset& data, const Candidate& candidate,
                 std::span<const Split> splits, unsigned haste, const std::string& title);

/// Tries candidates against each other. Each round has the next splits and a seed of its own, so
/// that none repeats the luck of another.
class Rounds {
 public:
  struct Results {
    /// For each candidate, with its `Scorecard::merit`.
    std::vector<Trial> trials;
    std::vector<double> merits;
    /// What each gains on top of that by declining strange rows, if it is to.
    std::vector<double> bonuses;
    /// About how far chance moves one of those against the others.
    double noise = 0;
  };

  /// All three must outlive it.
  Rounds(const Job& job, const Dataset& data, std::span<const Split> splits)
      : job_(job), data_(data), splits_(splits), seeds_(job.options.seed) {}

  /// Each trains for one part in `haste` of the usual run, on splits that hold out `wanted_rows`.
  Results run(std::span<const Candidate> candidates, unsigned haste, std::size_t wanted_rows);

 private:
  const Job& job_;
  const Dataset& data_;
  std::span<const Split> splits_;
  Random seeds_;
  std::size_t next_ = 0;
};

// A classifier's heads, from the scores of rows that a trial of the same settings did not see.

/// The softmax that trains it, for want of any such rows.
ProbabilityHead probabilities_of_training(const TrainingPlan& plan);

/// A trial that is just long enough for those heads, or nothing if the rows are too few.
std::optional<Trial> run_calibration_trial(const Job& job, const Dataset& data,
                                           const Candidate& candidate);

/// At the limit that declines that share of the trial's real rows.
double share_of_strangers_declined(const Trial& trial, double rate);

/// A copy with calibrated probabilities, which declines that share of rows by their scores.
StoredModel calibrated(const Model& model, const Trial& trial, std::optional<double> unknown_rate);

}  // namespace polycirc::host
