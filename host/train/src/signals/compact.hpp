#pragma once

#include "../trials.hpp"
#include "measured.hpp"

// A compact model chooses a few measures, and then trains on them as on any rows of features.
// Sliding tables take all the measures of a grid.

namespace polycirc::host {

/// Chooses the measures without the rows that are held out, too. With no `shape` it takes the
/// options' own, or under a budget as many small tables as fit.
Trial try_compact(const SignalJob& job, const Measured& measured, const Split& rows,
                  const std::optional<Candidate>& shape, unsigned haste, unsigned threads);

struct CompactTraining {
  Training training;
  Candidate shape;
};

/// Chooses measures on `measured`, and trains on all the windows. A budget's search holds out what
/// the splits of the windows do.
CompactTraining train_compact(const SignalJob& job, const Measured& measured,
                              std::span<const Split> splits);

}  // namespace polycirc::host
