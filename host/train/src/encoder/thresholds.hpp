#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "data/column.hpp"
#include "train/fit.hpp"

namespace polycirc::host {

/// A place to cut sorted values, by how many lie below it. Anywhere from `lowest` to `highest`
/// would do nearly as well.
struct CutRank {
  std::size_t lowest = 0;
  std::size_t highest = 0;
};

/// At most `count` cuts, each where the labels change sharply between two of the `existing` ones.
/// Quantiles alone would miss a threshold in a feature's far tail. `labels` are those of `sorted`.
std::vector<CutRank> telling_cuts(std::span<const double> sorted,
                                  std::span<const std::uint32_t> labels,
                                  std::span<const std::size_t> existing, unsigned count);

struct NumberFit {
  Feature coding;
  /// Codes, in rising order. There may be fewer than were asked for, or none.
  std::vector<std::int64_t> thresholds;
};

struct CutRequest {
  unsigned count = 0;
  /// If there are any, up to a third of the thresholds go where they change sharply.
  std::span<const std::uint32_t> labels = {};
  /// Half are spread evenly over the values' range, and just beyond its ends.
  bool looks_outward = false;
  /// With one, nearly all are, and it says what "evenly" means.
  std::optional<Yardstick> yardstick = {};
  /// The coding leaves room around the values, so that a wild one is told from an extreme one.
  bool is_watched = false;
  /// The coding holds these values too.
  std::optional<ValueRange> declared = {};
};

/// Places thresholds near the quantiles of a column of numbers. Whole numbers keep their values;
/// others get the narrowest type whose scale keeps the thresholds apart, unless there is a `type`
/// to use.
NumberFit fit_numbers(const Column& column, const CutRequest& request,
                      std::optional<FeatureType> type = {});
/// The same thresholds, for a coding that is settled.
std::vector<std::int64_t> fit_thresholds(const Column& column, const CutRequest& request,
                                         const Feature& coding);

/// The finest scale at which the values from `low` to `high` fit a byte.
Feature byte_coding(double low, double high);

/// The threshold in [low, high] that ends in the most ones. `code > t` then reads the fewest bits
/// of the code: `pixel > 127` is a wire.
std::int64_t cheapest_threshold(std::int64_t low, std::int64_t high);

}  // namespace polycirc::host
