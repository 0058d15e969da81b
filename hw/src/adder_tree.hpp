#pragma once

#include <vector>

#include "generator.hpp"

namespace polycirc::hw {

unsigned adder_layers(const TableNetwork& network, std::uint32_t tables);
/// The module `_votes`, which adds up what so many tables give a class. `registered` says which of
/// its layers end in registers.
void add_adder_tree(Generation& g, std::uint32_t tables, const std::vector<bool>& registered);

}  // namespace polycirc::hw
