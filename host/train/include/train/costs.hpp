#pragma once

#include <cstdint>
#include <vector>

#include "model/trade_off.hpp"
#include "stages/costs.hpp"
#include "train/plan.hpp"

// A model's costs against what the options allow.

namespace polycirc::host {

/// For recordings or layers, a board that has the engine is to use it, unless the options ask for
/// what only a model's own core has. `values_per_second` is of all the channels, or zero if it is
/// not known.
TrainOptions aimed_at_engine(TrainOptions options, double values_per_second);

/// With the head and the learner that the options ask for.
Footprint as_asked(Footprint footprint, const TrainOptions& options);

/// Why the target that the options aim at cannot have such tables, whatever they read, or nothing.
std::string_view obstacle_to(const NetworkShape& network, std::size_t classes,
                             const TrainOptions& options);

Bounds bounds_of(Footprint footprint, const TrainOptions& options);
/// Those bounds against the options' limits, each named by its flag.
std::vector<Cost> costs_in_limits(const Footprint& footprint, const TrainOptions& options);

/// The largest share that it takes of any limit, or of the board.
double strain_of(const Footprint& footprint, const TrainOptions& options);

/// The most tables for each class, up to the footprint's, that the board and the limits allow. It
/// may be zero.
std::uint32_t fit_tables_per_class(Footprint footprint, const TrainOptions& options);

[[noreturn]] void refuse_board(const Budget& board, const Footprint& footprint);

}  // namespace polycirc::host
