#pragma once

#include <cstdint>
#include <string_view>

#include "stages/budget.hpp"
#include "support/process.hpp"

namespace polycirc::host {

/// How the tools build for one family of FPGAs, and how its cells are counted.
struct Family {
  std::string_view name;
  /// With {0} for the top level.
  std::string_view synthesis_script;
  Fabric fabric = Fabric::xc7;
  std::uint64_t block_ram_bits = 0;
  /// A flip-flop or a carry takes a whole cell, even one that has no other use for its LUT.
  bool plain_cells = false;
  /// nextpnr can count the cells of a core that has more ports than the chip has pins.
  bool packs_without_pins = false;
  /// The file in a board's folder that places its pins.
  std::string_view pins;
  std::string bitstream;
  /// nextpnr, its flag for the file "routed", and then the packer, which is also given the
  /// bitstream's name. Empty if it has none.
  Command route = {};
  std::string_view routed_flag = {};
  Command pack = {};
  /// What nextpnr calls a cell that holds one LUT.
  std::string_view logic_cell = {};
  /// And one that takes the place of a LUT, if it counts those apart.
  std::string_view adder_cell = {};
  /// Those without which a build is refused. If the router is not among them, what to do without
  /// it.
  std::vector<Tool> tools = {{"yosys", "yosys"}};
  std::string_view unrouted_advice = {};
};

const Family& family_named(std::string_view name);
std::vector<std::string> family_names();

}  // namespace polycirc::host
