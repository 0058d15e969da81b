#pragma once

#include <set>
#include <string>

#include "polycirc/netlist/clocked.hpp"

namespace polycirc::netlist {

/// The circuit's step, with those input buses moved to the front. Any state stays last.
Netlist with_parameters_first(const Clocked& circuit, const std::set<std::string>& names);
/// With constants in place of its first so many buses.
Netlist with_constants(const Netlist& model, std::size_t buses, const Bits& values);

}  // namespace polycirc::netlist
