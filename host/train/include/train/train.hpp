#pragma once

#include "data/dataset.hpp"
#include "data/recordings.hpp"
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
Training train(Dataset data, const TrainOptions& asked, Kernel kernel = Kernel::best());

struct SignalOptions {
  /// Without one, each recording is an example.
  std::optional<Extent> window = {};
  /// The default is a window.
  std::optional<Extent> hop = {};
  FeatureKind features = FeatureKind::automatic;
  std::optional<std::size_t> max_examples = {};
  /// The channels that are vectors, three at a time. Unless it is given, their names tell.
  std::optional<std::vector<std::string>> vectors = {};
  /// How far the sensor may be turned in use.
  std::optional<unsigned> turn_degrees = {};
  LayerOptions layers = {};
};

/// Chooses a front end, and trains tables on its codes. The result depends only on the arguments.
Training train(Recordings recordings, const SignalOptions& signal, const TrainOptions& asked,
               Kernel kernel = Kernel::best());

}  // namespace polycirc::host
