#pragma once

#include "output.hpp"
#include "train/train.hpp"

namespace polycirc::host::cli {

/// A model, and what the command says of how it came about.
struct Trained {
  Training training;
  double seconds = 0;
  std::string source;
  /// The rows that it learnt from, if a report has no others to score.
  std::optional<Dataset> spare = {};
};

/// Prints that, unless it is wanted `as_json`, and returns its JSON. `file` has the model.
Json tell_of_training(const Trained& trained, const TrainOptions& options, const std::string& file,
                      bool as_json);
/// The page of --report. With no `test`, it scores the validation rows, or else the spare ones.
std::string report_of(Trained trained, const std::optional<Scorecard>& test);

}  // namespace polycirc::host::cli
