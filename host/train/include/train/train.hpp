#pragma once

#include "data/dataset.hpp"
#include "model/scorecard.hpp"
#include "model/trade_off.hpp"
#include "polycirc/bits/kernel.hpp"
#include "stages/stored_model.hpp"
#include "train/plan.hpp"

namespace polycirc::host {

struct Training {
  StoredModel model;
  std::vector<CurvePoint> curve;
  /// Of the same settings, on rows that they were not trained on. The model itself learns from all.
  std::optional<Scorecard> validation = {};
  /// Under a budget: the bounds on the model, and the choice among its neighbours.
  Bounds bounds = {};
  std::vector<TradeOff> trade_offs = {};
  /// The rows, or the windows.
  std::size_t examples = 0;
  /// From recordings, a row of each class. It is empty for one that has none.
  std::vector<std::vector<std::uint8_t>> specimens = {};
};

/// Fits an encoder and trains a table network. The result depends only on the data and the options.
Training train(Dataset data, const TrainOptions& options, Kernel kernel = Kernel::best());

}  // namespace polycirc::host
