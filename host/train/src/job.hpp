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
struct ModelSurroundings;

ModelSurroundings surroundings_of(const Job& job, const std::string& label_name,
                                  const FittedEncoder& encoder, const TrainingPlan& plan,
                                  const ModelSection& head);

/// Trains one classifier.
Training run_plan(const Job& job, const ExampleSource& examples, const Labels& named_labels,
                  const FittedEncoder& encoder, const TrainingPlan& plan);
/// The same, or a regression, on `data`, which it uses up.
Training run_plan(const Job& job, Dataset data, const FittedEncoder& encoder,
                  const TrainingPlan& plan);

}  // namespace polycirc::host
