#pragma once

#include "stages/verilog_source.hpp"

namespace polycirc::hw {

void add_testbench(Generation& g);

}  // namespace polycirc::hw
