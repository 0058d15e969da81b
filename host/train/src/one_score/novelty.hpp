#pragma once

#include "../job.hpp"
#include "train/splits.hpp"

// An anomaly model's table finds a row strange if normal rows seldom meet the entry that it
// selects. So its entries are counted, as a device counts them, and only the wiring has to be
// chosen.

namespace polycirc::host {

/// Every row of `data` is normal. The threshold comes from those that `splits` hold out.
Training train_on_normal_rows(const Job& job, const Dataset& data, const TrainingPlan& plan,
                              std::span<const Split> splits);

}  // namespace polycirc::host
