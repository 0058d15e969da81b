#pragma once

#include <string>

#include "logic.hpp"
#include "text/source_text.hpp"

namespace polycirc::hw {

/// Declares the function that `vote` calls for a table of so many pins.
void add_table_function(unsigned pins, text::Lines& body);
/// An expression for a table's entry. Its pins are bits of the wire `bits_i`.
std::string vote(const Table& table);

}  // namespace polycirc::hw
