#pragma once

#include "host/data/dataset.hpp"
#include "host/model/stored_model.hpp"
#include "host/train/batches.hpp"
#include "host/train/plan.hpp"
#include "polycirc/bits/kernel.hpp"

namespace polycirc::host {

struct Training {
  StoredModel model;
  std::vector<CurvePoint> curve;
};

/// Fits an encoder and trains a table network. The result depends only on the data and the options.
Training train(Dataset data, const TrainOptions& options, Kernel kernel = Kernel::best());

}  // namespace polycirc::host
