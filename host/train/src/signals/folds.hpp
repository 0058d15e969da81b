#pragma once

#include "corpus.hpp"
#include "train/splits.hpp"

namespace polycirc::host {

/// Splits of the windows that keep each group, or else each recording, on one side. A class that
/// has only one recording is cut in time instead, with a note.
std::vector<Split> split_windows(const Corpus& corpus, const TrainOptions& options);

}  // namespace polycirc::host
