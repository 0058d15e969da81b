#pragma once

#include "trials.hpp"

namespace polycirc::host {

/// Tries candidates against each other. Each round has the next splits and a seed of its own, so
/// that none repeats the luck of another.
class Rounds {
 public:
  struct Results {
    /// For each candidate, with its `Scorecard::merit`.
    std::vector<Trial> trials;
    std::vector<double> merits;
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

}  // namespace polycirc::host
