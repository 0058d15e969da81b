#include "generator.hpp"

namespace polycirc::hw {

void add_tables_to_verilog(Generation& generation) {
  if (generation.options.learner) {
    add_learning_network(generation);
  } else if (generation.network.slide().slides()) {
    add_sliding_network(generation);
  } else {
    add_fixed_network(generation);
  }
  for (TopLevel* const top : {&generation.row_top, &generation.byte_top}) {
    const text::Templates values = generation.giving_results(*top, "votes");
    top->body += values.fill("network_instance.v");
  }
}

}  // namespace polycirc::hw
