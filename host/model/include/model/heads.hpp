#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/stored_model.hpp"
#include "polycirc/stages/heads.hpp"

// A model's heads, as the host reads and changes them.

namespace polycirc::host {

/// Reads the word of --task.
Task parse_task(std::string_view word);

/// Whether any stage follows the tables.
bool has_head(const Model& model);

/// A copy in which this section takes the place of any with its tag. With no contents it has none.
StoredModel with_section(const Model& model, const ModelSection& section);
/// The same for a list of names, less any empty ones at its end.
StoredModel with_names(const Model& model, std::string_view tag, std::vector<std::string> names);
template <class Head>
StoredModel with_head(const Model& model, const Head& head) {
  return with_section(model, {Head::tag, head_bytes(head)});
}

/// The calibration of a classifier. A model without one is refused.
ProbabilityHead require_probabilities(const Model& model);
/// A copy whose every answer, on any target, has the probabilities after the scores.
StoredModel giving_probabilities(const Model& model);
/// That of the second of two classes, when it leads by so much.
double probability_at(const ProbabilityHead& head, std::int64_t lead);

/// The number that a score stands for.
double value_of(const NumberHead& head, std::uint32_t score);
/// The nearest score, within the 16 bits of a label.
std::uint32_t target_for(const NumberHead& head, double value);

/// A copy that has learnt nothing.
StoredModel blank_copy(const Model& model);

/// The labels that an anomaly model was told are normal, or none.
std::vector<std::string> normal_labels(const Model& model);
StoredModel with_normal_labels(const Model& model, std::span<const std::string> labels);

}  // namespace polycirc::host
