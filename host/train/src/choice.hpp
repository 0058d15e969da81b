#pragma once

#include "job.hpp"
#include "train/splits.hpp"

// The steps of `train` that rows and recordings share.

namespace polycirc::host {

/// Refuses options that cannot go together, or with data of this shape.
void check_options(const DataShape& shape, const TrainOptions& options);
/// Those of `data`. With a layout, its classes keep their numbers, and any new ones follow.
std::vector<std::string> plan_classes(const Dataset& data, const TrainOptions& options);

struct Choice {
  Candidate candidate;
  /// If there was a search.
  std::optional<Confusion> validation = {};
  std::vector<TradeOff> trade_offs = {};
};

/// The options' shape, or under a budget the best on the rows that `splits` hold out.
Choice choose_shape(const Job& job, const Dataset& data, std::span<const Split> splits);
/// Trains on all of `data`.
Training train_as_chosen(Job& job, Dataset data, const Choice& choice);

}  // namespace polycirc::host
