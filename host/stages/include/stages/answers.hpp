#pragma once

#include <optional>
#include <string>
#include <vector>

#include "polycirc/stages/heads.hpp"
#include "polycirc/stages/runner.hpp"
#include "stages/stored_model.hpp"
#include "support/memory.hpp"

// What sort of answer a model gives, and changes to that. Each head's folder defines its share.

namespace polycirc::host {

/// Reads the word of --task.
Task parse_task(std::string_view word);

/// The answer for a declined row. It is "unknown" unless a class is called so, in any letter case,
/// and is never a class's name.
std::string declined_word(const Model& model);
/// The word for each value of an answer's `class_index`. A regression has none.
std::vector<std::string> answer_names(const Model& model);
/// Of what the scores stand for: the classes' names in order, or a number's name and scale. The
/// structure id leaves that out. Devices store it, so its recipe never changes. It is not 0.
std::uint32_t meaning_id(const Model& model);

template <class Head>
StoredModel with_head(const Model& model, const Head& head) {
  return with_section(model, {Head::tag, head_bytes(head)});
}

// A classifier.

/// Whether it may answer with no class.
bool declines(const Model& model);
/// A copy that learns by this rule, and so declines a row below the rule's least score.
StoredModel with_limit(const Model& model, const ClassRule& rule);
/// A copy in which the second of two classes needs that lead.
StoredModel with_lead(const Model& model, std::int32_t lead);

/// It turns scores into probabilities. A model of the first release has none.
using Calibration = ProbabilityHead;
std::optional<Calibration> calibration_of(const Model& model);
/// The same, but that a model without one is refused.
Calibration require_probabilities(const Model& model);
/// A copy whose every answer, on any target, has the probabilities after the scores.
StoredModel giving_probabilities(const Model& model);
/// That of the second of two classes, when it leads by so much.
double probability_at(const Calibration& calibration, std::int64_t lead);

// An anomaly model.

/// A higher score raises the alarm.
std::uint32_t alarm_threshold(const Model& model);
StoredModel with_alarm_threshold(const Model& model, std::uint32_t threshold);
/// The labels that it was told are normal, or none.
std::vector<std::string> normal_labels(const Model& model);
StoredModel with_normal_labels(const Model& model, std::vector<std::string> labels);

// A model with ranges.

std::vector<std::uint8_t> ranges_section(std::span<const Watch> watches,
                                         std::span<const Extremes> extremes);

/// The code of a row that lies furthest beyond all that normal rows had.
struct Cause {
  /// In the encoder's row.
  std::uint32_t position = 0;
  /// The codes that normal rows had.
  std::int64_t least = 0;
  std::int64_t most = 0;
  /// It is so far out that it decides the answer.
  bool is_out_of_range = false;
};

/// The model must outlive it. One with no ranges has no causes.
class CauseFinder {
 public:
  explicit CauseFinder(const Model& model);
  std::optional<Cause> operator()(Row row);

 private:
  Ranges ranges_;
  HeapArena memory_;
  Runner runner_;
};

// A regression.

struct NumberScale {
  std::int64_t offset = 0;
  std::int32_t exponent = 0;

  /// The number that a score stands for.
  [[nodiscard]] double value_of(std::uint32_t score) const;
  /// The nearest score, within the 16 bits of a label.
  [[nodiscard]] std::uint32_t target_for(double value) const;
};
std::optional<NumberScale> scale_of(const Model& model);

}  // namespace polycirc::host
