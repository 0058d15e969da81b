#pragma once

#include <map>
#include <string>
#include <string_view>

#include "polycirc/netlist/clocked.hpp"
#include "polycirc/netlist/trainable.hpp"

// Source code for a user's own project. Every name in it starts with `name`, or with the nearest
// identifier to that. A learner starts from the present values of its parameters.

namespace polycirc::netlist {

/// Contents by file name.
using Files = std::map<std::string, std::string>;

/// NAME.v: one combinational module, with a port for each bus.
[[nodiscard]] Files to_verilog(const Netlist& netlist, std::string_view name);
/// The same, with a clock and a register if it has a state.
[[nodiscard]] Files to_verilog(const Clocked& circuit, std::string_view name);
/// NAME.v, which learns from an example every clock, and NAME_uart.v, which puts that on a serial
/// line. NAME.f lists the modules.
[[nodiscard]] Files to_verilog(const Trainable& learner, std::string_view name);

/// NAME.h and NAME.c, in C99 with no library.
[[nodiscard]] Files to_c(const Netlist& netlist, std::string_view name);
[[nodiscard]] Files to_c(const Clocked& circuit, std::string_view name);
[[nodiscard]] Files to_c(const Trainable& learner, std::string_view name);

}  // namespace polycirc::netlist
