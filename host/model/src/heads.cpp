#include "model/heads.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

#include "polycirc/image/real_values.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "text/description.hpp"

namespace polycirc::host {
namespace {

constexpr std::string_view normal_tag = "norm";

}  // namespace

Task parse_task(std::string_view word) {
  for (const Task task : {Task::classify, Task::anomaly, Task::regress}) {
    if (word == text::task_name(task)) return task;
  }
  throw InputError("--task must be classify, anomaly or regress, not {}.", in_quotes(word));
}

bool has_head(const Model& model) {
  return model.task() != Task::classify || model.result_count() > model.class_count() ||
         head_of<DecisionHead>(model);
}

StoredModel with_section(const Model& model, const ModelSection& section) {
  return {model, {.learning_state = model.learning_state(), .added = {&section, 1}}};
}

StoredModel with_names(const Model& model, std::string_view tag, std::vector<std::string> names) {
  while (!names.empty() && names.back().empty()) names.pop_back();
  std::string list;
  for (const std::string& name : names) list += name + '\0';
  return with_section(model, {tag, bytes_of(list)});
}

ProbabilityHead require_probabilities(const Model& model) {
  if (const auto head = head_of<ProbabilityHead>(model)) return *head;
  if (model.task() != Task::classify) {
    throw InputError("only a classifier has probabilities, and this model's task is {}.",
                     text::task_name(model.task()));
  }
  throw InputError(
      "this model has no probabilities, since an earlier release made it. Train it again.");
}

StoredModel giving_probabilities(const Model& model) {
  const ProbabilityHead head = require_probabilities(model);
  return with_section(model, {ProbabilityHead::stage_tag, head_bytes(head)});
}

double probability_at(const ProbabilityHead& head, std::int64_t lead) {
  const std::array scores = {static_cast<std::uint32_t>(std::max<std::int64_t>(-lead, 0)),
                             static_cast<std::uint32_t>(std::max<std::int64_t>(lead, 0))};
  std::array<std::uint32_t, 2> shares = {};
  head.probabilities(scores, shares);
  return static_cast<double>(shares[1]) / ProbabilityHead::certain;
}

double value_of(const NumberHead& head, std::uint32_t score) {
  return std::ldexp(static_cast<double>(head.offset + score), -head.exponent);
}

std::uint32_t target_for(const NumberHead& head, double value) {
  return static_cast<std::uint32_t>(code_of({.type = FeatureType::u16,
                                             .exponent = static_cast<std::int16_t>(head.exponent),
                                             .offset = head.offset},
                                            value));
}

StoredModel blank_copy(const Model& model) {
  const CounterFormat format = require_learning_state(model).format;
  // To an anomaly model, everything is strange at first. Any other starts between its extremes.
  const int first = model.task() == Task::anomaly ? format.highest() : -1;
  std::vector counters(model.network().weight_count(), static_cast<std::int8_t>(first));
  if (model.task() == Task::anomaly) {
    const AlarmHead::State blank;
    for (const std::uint8_t byte : head_bytes(blank))
      counters.push_back(static_cast<std::int8_t>(byte));
  }
  return with_counters(model, counters);
}

std::vector<std::string> normal_labels(const Model& model) {
  std::vector<std::string> labels;
  std::istringstream lines{std::string(text_of(model.section(normal_tag)))};
  // What follows the last line's end is padding.
  for (std::string line; std::getline(lines, line) && !lines.eof();) labels.push_back(line);
  return labels;
}

StoredModel with_normal_labels(const Model& model, std::span<const std::string> labels) {
  std::string lines;
  for (const std::string& label : labels) lines += label + '\n';
  return with_section(model, {normal_tag, bytes_of(lines)});
}

}  // namespace polycirc::host
