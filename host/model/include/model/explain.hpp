#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/rows.hpp"

namespace polycirc::host {

/// What one feature does for the winner's lead over the runner-up, or for the only score.
struct Evidence {
  struct Condition {
    /// True of this row: "< 2.45", "is 'red'" or "is missing".
    std::string text;
    /// The lead that would be lost if its bit alone flipped.
    std::int32_t votes = 0;
  };

  std::uint32_t feature = 0;
  /// Those with any votes, the most first.
  std::vector<Condition> conditions;
  std::int32_t votes = 0;
};

/// A change to a row after which the model gives another class.
struct Counterfactual {
  struct Edit {
    std::uint32_t feature = 0;
    /// As it would be written in the data.
    std::string value;
  };

  std::vector<Edit> edits;
  std::uint32_t new_class = 0;
};

/// The feature that lies furthest beyond all that normal rows had.
struct Outlier {
  std::uint32_t feature = 0;
  /// The column or the channel that it comes from.
  std::uint32_t source = 0;
  /// What normal rows had, as the data would write it. Both are empty for a category.
  std::string least;
  std::string most;
  /// It is so far out that it decides the answer.
  bool is_out_of_range = false;
};

struct Explanation {
  std::vector<std::uint32_t> scores;
  /// That of the whole model. The rest is about its tables, before any head.
  std::uint32_t answer = 0;
  std::uint32_t winner = 0;
  std::uint32_t runner_up = 0;
  /// The features with any votes, the most first.
  std::vector<Evidence> evidence;
  std::optional<Outlier> outlier;
  /// Absent if the search found none.
  std::optional<Counterfactual> counterfactual;
  /// For a model that takes samples, the features are its measures, and these are their values.
  std::vector<std::string> measures;
};

Explanation explain(const Model& model, Row row);

}  // namespace polycirc::host
