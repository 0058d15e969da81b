#pragma once

#include "deploy/bitstream.hpp"
#include "deploy/board.hpp"
#include "deploy/open_target.hpp"
#include "emit/export.hpp"

namespace polycirc::host {

/// Adds the board's top level, `top`, and its constraints, to a design named "classifier".
hw::Design on_board(hw::Design design, const Board& board);
/// A model's design, on a board.
hw::Design generate_verilog(const Model& model, const hw::DesignOptions& options,
                            const Board& board);

/// Runs the rows `first` on a target and on the host, and then sweeps of rows around every
/// threshold, until there have been `least_rows`. A learner then learns them, with random labels.
/// It fails on a difference, and otherwise returns the number of rows.
std::size_t check_against_host(const Model& model, bool learner, const std::string& name,
                               std::unique_ptr<Target> target, std::size_t least_rows,
                               const hw::RowList& first = {});

/// A model's design on a board, with those checks of its netlists. The model and the board must
/// outlive it. A model that is plainly too large is refused.
FpgaJob fpga_job(const Model& model, const Board& board, const hw::DesignOptions& options);

}  // namespace polycirc::host
