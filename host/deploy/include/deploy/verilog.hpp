#pragma once

#include "deploy/board.hpp"
#include "emit/export.hpp"

namespace polycirc::host {

/// Adds the board's top level, `top`, and its constraints, to a design named "classifier".
hw::Design on_board(hw::Design design, const Board& board);
/// A model's design, on a board.
hw::Design generate_verilog(const Model& model, const hw::DesignOptions& options,
                            const Board& board);

}  // namespace polycirc::host
