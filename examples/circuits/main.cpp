// Builds a two-input table, teaches it XOR, and prints the Verilog of what it has learnt.

#include <array>
#include <iostream>

#include "polycirc/circuit/blocks.hpp"
#include "polycirc/netlist/source.hpp"

int main() {
  namespace pc = polycirc;
  std::array<std::byte, 1024> memory{};
  pc::Arena arena(memory);
  const auto recipe = [](pc::CircuitBuilder<pc::Z2>& builder) {
    const std::array address = {builder.input(4), builder.input(5)};
    builder.output(look_up(builder, address, [&](std::uint64_t a) { return builder.input(a); }));
  };
  const auto circuit = pc::build_circuit<pc::Z2>(6, recipe, arena);
  if (!circuit) return 1;

  try {
    const pc::netlist::Netlist table("table", *circuit, {{"entries", 4}, {"x", 2}}, {{"y"}});
    pc::netlist::Trainable learner(table, std::array<std::string, 1>{"entries"});
    learner.learn({1, 0}, {1});
    learner.learn({0, 1}, {1});
    std::cout << to_verilog(learner.frozen(), "learnt").at("learnt.v");
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
