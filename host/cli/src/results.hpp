#pragma once

#include "emit/report.hpp"
#include "model/scorecard.hpp"
#include "output.hpp"
#include "train/train.hpp"

namespace polycirc::host::cli {

// Answers and scorecards, as JSON and as text.

/// A label, a number, or null for a row that is unknown. `names` are the model's `answer_names`.
Json prediction_of(const Model& model, std::span<const std::string> names, std::uint32_t answer);
std::string prediction_text(const Json& prediction, std::span<const std::string> names);

/// The few figures that matter most, each under a key that starts with `prefix`.
Json headline_json(const Scorecard& card, const std::string& prefix = {});
/// "accuracy 90.00 % (9 of 10 rows); balanced over the classes, 87.50 %"
std::string headline_text(const Scorecard& card);

/// All that `eval` finds.
Json results_json(const Model& model, const Scorecard& card);
/// The same, but for the headline.
void print_results(const Model& model, const Scorecard& card);

/// A model, and what the command says of how it came about.
struct Trained {
  Training training;
  double seconds = 0;
  std::string source;
  /// The rows that it learnt from, if a report has no others to score.
  std::optional<Dataset> spare = {};
};

/// Prints that, unless it is wanted as JSON, and returns its JSON. `file` has the model.
Json tell_of_training(const Trained& trained, const TrainOptions& options, const std::string& file,
                      const CommonOptions& command);
std::vector<BoardCosts> costs_on_boards(const Model& model);
/// Some of the examples that it gets wrong, if they are grey or RGB pictures. `files` may be empty.
std::vector<WrongPicture> wrong_pictures(const Model& model, const Examples& examples,
                                         std::span<const std::string> files);
/// The page of --report. With no `test`, it scores the validation rows, or else the spare ones.
std::string report_of(Trained trained, const std::optional<Scorecard>& test,
                      std::span<const Stressed> stressed, std::vector<WrongPicture> mistakes);

}  // namespace polycirc::host::cli
