#pragma once

#include "deploy/cell.hpp"

namespace polycirc::host {

/// SB_RAM40_4K.
void add_ice40_block_ram(Cell& cell);
/// DP16KD.
void add_ecp5_block_ram(Cell& cell);
/// RAMB18E1 and RAMB36E1.
void add_xilinx_block_ram(Cell& cell);
/// Only as toolchains/yosys/gowin_rams.v sets it up.
void add_gowin_block_ram(Cell& cell);

}  // namespace polycirc::host
