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

/// What a search varies.
struct Candidate {
  NetworkShape network;
  /// For each feature, or for sliding tables the planes of each channel.
  unsigned thresholds = 0;
};

class ExampleSource;
struct ModelSurroundings;

ModelSurroundings surroundings_of(const Job& job, const std::string& label_name,
                                  const FittedEncoder& encoder, const TrainingPlan& plan,
                                  const ModelSection& head);

/// The job's row, with the bits or the planes that a candidate takes, fitted to `data`.
FittedEncoder encoder_for(const Job& job, const Dataset& data, const Candidate& candidate);

/// Trains one classifier.
Training run_plan(const Job& job, const ExampleSource& examples, const Labels& named_labels,
                  const FittedEncoder& encoder, const TrainingPlan& plan);
/// The same, or a regression, on `data`, which it uses up.
Training run_plan(const Job& job, Dataset data, const FittedEncoder& encoder,
                  const TrainingPlan& plan);

}  // namespace polycirc::host
