#pragma once

#include <cstdint>
#include <vector>

#include "polycirc/image/model_writer.hpp"
#include "support/files.hpp"

namespace polycirc::host {

/// A model that owns its bytes.
class StoredModel {
 public:
  explicit StoredModel(const ModelContents& contents);
  StoredModel(const Model& original, const ModelEdit& edit);
  /// A model that has lost its description is refused, since no data could be matched to it.
  static StoredModel load(const Path& path);
  /// The same from memory. `source` is for messages.
  static StoredModel parse(std::string_view contents, const std::string& source);

  // Moving a vector leaves its bytes where they are, so the view stays good.
  StoredModel(StoredModel&&) = default;
  StoredModel& operator=(StoredModel&&) = default;

  const Model& operator*() const { return model_; }
  const Model* operator->() const { return &model_; }

  void save(const Path& path) const;

 private:
  StoredModel(std::vector<std::uint8_t> bytes, const Model& model)
      : bytes_(std::move(bytes)), model_(model) {}

  std::vector<std::uint8_t> bytes_;
  Model model_;
};

/// A copy in which this section takes the place of any with its tag. With no contents it has none.
StoredModel with_section(const Model& model, const ModelSection& section);
/// The same for a list of names, less any empty ones at its end.
StoredModel with_names(const Model& model, std::string_view tag, std::vector<std::string> names,
                       char end = '\0');

/// Refuses a model that does not say how it learns.
const LearningState& require_learning_state(const Model& model);

/// Refuses a model with more stages than an encoder and tables, for a `job` that knows only those.
void require_only_tables(const Model& model, std::string_view job);

/// A copy of a model that has a learning state, with these counters and the tables that they give.
StoredModel with_counters(const Model& model, std::span<const std::int8_t> counters);

/// A copy that has learnt nothing.
StoredModel blank_copy(const Model& model);

/// Its heads, its ranges and its budget.
std::vector<ModelSection> sections_beside_tables(const Model& model);
/// The contents of a model from its encoder on, with no description of its rows or classes. They
/// refer to `bits` and `others`.
ModelContents tables_of(const Model& model, std::span<const EncodedBit> bits,
                        std::span<const ModelSection> others);
/// The same model from its encoder on, whose features are its `codes_of`.
StoredModel model_of_codes(const Model& model);

}  // namespace polycirc::host
