#pragma once

#include "polycirc/netlist/trainable.hpp"
#include "tests/support/circuits.hpp"

namespace polycirc::test {

/// With awkward names, and widths that cross bytes and words. The parameters, `p` and `module`, are
/// not its first inputs.
inline netlist::Netlist random_netlist(std::uint64_t seed, Generators generators) {
  host::HeapArena arena(ample_bytes);
  Random random(seed);
  CircuitBuilder<Z2> builder({80, 2000, 9}, arena);
  // Sums of many small circuits, since one deep random circuit is nearly constant.
  for (int output = 0; output < 9; ++output) {
    Wire sum = builder.input(random.below(79));
    for (int part = 0; part < 12; ++part) {
      const Circuit<Z2> small = random_circuit<Z2>({4, 6, 1}, random.next(), arena, generators);
      const std::array pins = {random.below(79), random.below(79), random.below(9),
                               random.below(79)};
      const auto moved =
          builder.append(small, [&](std::size_t i) { return builder.input(pins[i]); });
      sum = builder.add(sum, moved(small.outputs()[0]));
    }
    builder.output(sum);
  }
  return {"*/ \"odd\" name",
          host::expect(builder.finish()),
          {{"x", 9, 4}, {"p", 67}, {"2`a*/b"}, {"module", 1, 3, true}, {"2_a_b", 2}},
          {{"y", 8}, {"x"}}};
}

inline netlist::Trainable random_trainable(std::uint64_t seed,
                                           netlist::Rule rule = netlist::Rule::ascent) {
  netlist::Trainable learner(random_netlist(seed, Generators::all),
                             std::vector<std::string>{"module", "p"}, rule);
  Random random(seed);
  learner.set_values(random_values<Z2>(68, random));
  return learner;
}

inline std::vector<netlist::Bits> random_rows(std::size_t count, std::size_t width) {
  Random random(width);
  std::vector<netlist::Bits> rows(count);
  for (netlist::Bits& row : rows) row = random_values<Z2>(width, random);
  return rows;
}

}  // namespace polycirc::test
