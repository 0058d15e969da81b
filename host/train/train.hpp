#pragma once

#include "host/data/dataset.hpp"
#include "host/model/stored_model.hpp"
#include "host/train/plan.hpp"
#include "polycirc/bits/kernel.hpp"

namespace polycirc::host {

/// Fits an encoder and trains a table network. The result depends only on the data and the options.
StoredModel train(Dataset data, const TrainOptions& options, Kernel kernel = Kernel::best());

}  // namespace polycirc::host
