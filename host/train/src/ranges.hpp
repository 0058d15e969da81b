#pragma once

#include "train/plan.hpp"
#include "train/splits.hpp"

// The ranges that a user declares, and those that a model checks.

namespace polycirc::host {

/// The one of `names` that a flag's word means, in any letter case unless that leaves a doubt.
std::uint32_t named_by(std::string_view flag, const std::string& word,
                       std::span<const std::string> names, const std::string& source);

/// That of each column, if --range gives it one.
std::vector<std::optional<ValueRange>> declared_ranges(const TrainOptions& options,
                                                       std::span<const std::string> names,
                                                       const std::string& source);

/// Holds a column's values against its declared range.
struct RangeTally {
  void add(double value);
  /// Refuses them if more than a few stray ones lie outside, as they would in other units.
  void check(const std::string& name, const std::string& source) const;

  ValueRange declared;
  std::size_t values = 0;
  std::size_t outside = 0;
  double example = 0;
};

/// One for each feature, but for categories of which new ones keep turning up.
std::vector<Watch> watches_of_features(std::span<const NamedFeature> features, RowSpan rows);

struct FittedRanges {
  std::vector<Watch> watches = {};
  std::vector<Extremes> extremes = {};
  /// Of the rows that were held out, those outside the ranges of the others.
  double share_outside = 0;

  /// For a front end of just these measures, which rise.
  [[nodiscard]] FittedRanges of_measures(std::span<const std::uint32_t> kept) const;
};

/// What the ranges leave of a promised rate of alarms, or of unknown rows.
inline double rate_for_scores(double promised, double share_outside) {
  return std::max(promised - share_outside, promised / 2);
}

/// `rows` are what the encoder reads.
FittedRanges fit_ranges(std::vector<Watch> watches, RowSpan rows, std::span<const Split> splits,
                        const TrainOptions& options);

}  // namespace polycirc::host
