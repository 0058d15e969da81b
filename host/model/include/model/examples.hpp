#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "model/confusion.hpp"
#include "model/rows.hpp"

namespace polycirc::host {

/// A file's rows, coded for a model.
struct Examples {
  Rows rows;
  /// A class for each row, or `unknown_class`. Empty if they were not asked for.
  std::vector<std::uint32_t> labels;
};

enum class LabelUse {
  none,
  /// A label that is none of the model's classes gets a warning, and counts as a wrong answer.
  score,
  /// Such a label is an error.
  teach,
};

/// A class for each row. `place_of` a row is for messages.
std::vector<std::uint32_t> code_labels(const Model& model, const Labels& labels, LabelUse use,
                                       const std::function<std::string(std::size_t)>& place_of);
/// The features of `data` are the model's.
Examples code_examples(const Model& model, const Dataset& data, LabelUse use);
Examples load_examples(const Model& model, const DataRequest& request, LabelUse use);

Confusion score_on_host(const Model& model, const Examples& examples);

}  // namespace polycirc::host
