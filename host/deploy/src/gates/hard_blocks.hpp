#pragma once

#include "deploy/cell.hpp"

// The cells that only the engine's wrappers and top levels use, in the modes that they use.

namespace polycirc::host {

void add_ice40_single_port_ram(Cell& cell);
void add_ice40_multiplier(Cell& cell);
/// An ECP5's or a Gowin's.
void add_plain_multiplier(Cell& cell);
void add_xilinx_multiplier(Cell& cell);
/// It passes its clock on, so a tick of the simulation is one of its output.
void add_pll(Cell& cell);
/// It becomes the port flash_clock_o.
void add_ecp5_flash_clock(Cell& cell);

}  // namespace polycirc::host
