#pragma once

#include "host/boards/board.hpp"
#include "host/targets/target.hpp"

namespace polycirc::host {

/// A board over the serial protocol: real if `options` names a port, and otherwise emulated.
std::unique_ptr<Target> open_board(const Model& model, const Board& board,
                                   const TargetOptions& options);

}  // namespace polycirc::host
