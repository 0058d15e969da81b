#pragma once

#include "model/scorecard.hpp"
#include "output.hpp"

// Answers and scorecards, as JSON and as text.

namespace polycirc::host::cli {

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

}  // namespace polycirc::host::cli
