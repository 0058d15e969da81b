#pragma once

#include "polycirc/netlist/trainable.hpp"
#include "text/templates.hpp"

// The values of the templates for a learner with `Rule::counter`.

namespace polycirc::netlist {

void set_counter_verilog(const Trainable& learner, text::Templates& source);
void set_counter_c(const Trainable& learner, text::Templates& source);

}  // namespace polycirc::netlist
