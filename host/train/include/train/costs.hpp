#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/code_plan.hpp"
#include "model/trade_off.hpp"
#include "train/plan.hpp"

// Estimates, on the safe side, of what the tools will find. `plan_code` gives those of the C.

namespace polycirc::host {

/// With the head and the learner that the options ask for.
Footprint as_asked(Footprint footprint, const TrainOptions& options);

/// With our firmware or top level around it, as `build` makes it. Empty if it cannot be made.
std::vector<Cost> costs_on_board(const Footprint& footprint, const Budget& board);

Bounds bounds_of(Footprint footprint, const TrainOptions& options);
/// Those bounds against the options' limits, each named by its flag.
std::vector<Cost> costs_in_limits(const Footprint& footprint, const TrainOptions& options);

/// The most tables for each class, up to the footprint's, that the board and the limits allow. It
/// may be zero.
std::uint32_t fit_tables_per_class(Footprint footprint, const TrainOptions& options);

[[noreturn]] void refuse_board(const Budget& board, const Footprint& footprint);

}  // namespace polycirc::host
