#pragma once

#include <array>
#include <map>
#include <vector>

#include "../job.hpp"
#include "model/classes.hpp"
#include "train/splits.hpp"

// Models of one score: alarms and numbers.

namespace polycirc::host {

// A network with one score is built a table at a time, each on all the rows at once.

using Addresses = std::vector<std::uint8_t>;
/// A weight, or a counter, for each entry of a table.
using Entries = std::array<int, 1U << limits::max_fan_in>;

/// Rows as a column of codes for each feature that has bits, by its position. A code is counted
/// from its type's lowest.
using CodeColumns = std::map<std::uint32_t, std::vector<std::uint32_t>>;

CodeColumns columns_of(RowSpan rows, std::span<const std::uint32_t> chosen,
                       std::span<const EncodedBit> bits);
/// The entries that the first so many rows select, in a table with these pins.
Addresses addresses_of(const CodeColumns& columns, std::size_t rows,
                       std::span<const std::uint32_t> pins, std::span<const EncodedBit> bits);

struct OneScoreTables {
  std::vector<std::uint32_t> pins;
  std::vector<Entries> counters;
};

StoredModel assemble_model(const OneScoreTables& tables, const Job& job, const Dataset& data,
                           const TrainingPlan& plan, const ModelSection& head);

// An anomaly model's table finds a row strange if normal rows seldom meet the entry that it
// selects. So its entries are counted, as a device counts them, and only the wiring has to be
// chosen.

/// Rows near the normal ones, for which the wiring is to give scores that go with their
/// strangeness.
struct Probes {
  CodeColumns columns;
  /// So many come first that are normal rows themselves.
  std::size_t real = 0;
  /// Above 0, and mostly by each one's distance from its nearest normal rows.
  std::vector<double> strangeness;
};

/// `normal` is in a random order. With no yardsticks, a feature is judged by its standard
/// deviation.
Probes draw_probes(const CodeColumns& normal, std::span<const Yardstick> yardsticks,
                   Random& random);

/// Every row of `data` is normal. The threshold comes from those that `splits` hold out.
Training train_on_normal_rows(const Job& job, const Dataset& data, const TrainingPlan& plan,
                              std::span<const Split> splits);

// A regression's tables are added one at a time, each to a part of the error that is left. That is
// Friedman's gradient boosting, with a table for a tree. A classifier's sampled steps leave noise
// in the weights, which hardly moves a winner but does spoil a number.

/// Reads the labels as numbers, and names them anew by a few ranges of those, their strata.
/// Thresholds and splits then use the strata as they would classes.
void stratify(Labels& labels, const PlaceOf& place_of);

/// The labels of `data` have been through that.
Training train_on_targets(const Job& job, const Dataset& data, const TrainingPlan& plan);

/// The rows whose labels, which are numbers, are not wild. It warns of the others, since one error
/// code would set the scale of every answer. With the label among `trusted`, it keeps them all.
std::vector<std::uint32_t> rows_with_tame_targets(const Labels& labels,
                                                  const std::set<std::string>& trusted,
                                                  const PlaceOf& place_of);

}  // namespace polycirc::host
