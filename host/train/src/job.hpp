#pragma once

#include "train/train.hpp"

namespace polycirc::host {

/// What stays the same through every trial of a `train`, and in its last run.
struct Job {
  const TrainOptions& options;
  Kernel kernel;
  /// Of all the rows.
  DataShape shape;
  std::vector<std::string> classes;
  /// Fitted to all the rows, with `plan_thresholds`.
  FittedEncoder encoder;
};

class ExampleSource;

Training train_classifier(const Job& job, const ExampleSource& examples, const Labels& named_labels,
                          const TrainingPlan& plan);

}  // namespace polycirc::host
