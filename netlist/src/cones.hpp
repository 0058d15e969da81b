#pragma once

// A netlist over another ring than Z2.
//
// Gate by gate will not do: a multiplexer of XORs and ANDs reads one input twice, and only modulo 2
// do the two paths cancel. So the netlist is first cut into cones that hold such paths within them,
// and each cone becomes the multilinear polynomial of its truth table.

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "support.hpp"

namespace polycirc::netlist {

/// A function of a few nodes. The first nodes are the inputs, and each cone is the next.
struct Cone {
  static constexpr unsigned max_leaves = 6;

  std::vector<std::uint32_t> leaves;
  /// Bit a is its value when the leaves spell a. It repeats up to 64 bits.
  std::uint64_t entries = 0;
};

struct Cones {
  explicit Cones(const Circuit<Z2>& circuit);

  std::size_t inputs = 0;
  std::vector<Cone> cones;
  std::vector<std::uint32_t> outputs;
};

/// The entries with one leaf held at a value.
std::uint64_t cofactor(std::uint64_t entries, unsigned leaf, bool value);
/// The leaf on which to split so that the two halves depend on fewest others.
unsigned best_split(std::uint64_t entries);

/// The cones as a circuit over S, which on zeros and ones is the netlist's function.
template <Ring S>
class Lifted {
 public:
  explicit Lifted(const Cones& cones)
      : Lifted(cones, measure_circuit<S>(cones.inputs, [&](auto& meter) { add(cones, meter); })) {}

  [[nodiscard]] const Circuit<S>& circuit() const { return circuit_; }

 private:
  using Made = std::map<std::uint64_t, Wire>;

  Lifted(const Cones& cones, CircuitSize size) : memory_(circuit_bytes<S>(size)) {
    CircuitBuilder<S> builder(size, memory_);
    add(cones, builder);
    circuit_ = checked(builder.finish());
  }

  static void add(const Cones& cones, CircuitBuilder<S>& builder) {
    const Made constants = {{0, builder.constant(S::zero())},
                            {~std::uint64_t{0}, builder.constant(S::one())}};
    std::vector<Wire> wires;
    wires.reserve(cones.inputs + cones.cones.size());
    for (std::size_t i = 0; i < cones.inputs; ++i) wires.push_back(builder.input(i));
    for (const Cone& cone : cones.cones) {
      std::array<Wire, Cone::max_leaves> leaves;
      std::ranges::transform(cone.leaves, leaves.begin(), [&](auto node) { return wires[node]; });
      Made made = constants;
      wires.push_back(expand(cone.entries, leaves, made, builder));
    }
    for (const std::uint32_t node : cones.outputs) builder.output(wires[node]);
  }

  /// f = f0 + x (f1 - f0). It recurses once for each leaf.
  static Wire expand(std::uint64_t entries, std::span<const Wire> leaves, Made& made,
                     CircuitBuilder<S>& builder) {
    if (const auto found = made.find(entries); found != made.end()) return found->second;
    const unsigned leaf = best_split(entries);
    const std::uint64_t low = cofactor(entries, leaf, false);
    const std::uint64_t high = cofactor(entries, leaf, true);
    if (low == 0 && ~high == 0) return leaves[leaf];
    const Wire f1 = expand(high, leaves, made, builder);
    if (low == 0) return made[entries] = builder.multiply(leaves[leaf], f1);
    const Wire f0 = expand(low, leaves, made, builder);
    const Wire minus_f0 = builder.negate(f0);
    const Wire slope = high == 0 ? minus_f0 : builder.add(f1, minus_f0);
    return made[entries] = builder.add(f0, builder.multiply(leaves[leaf], slope));
  }

  Scratch memory_;
  Circuit<S> circuit_;
};

}  // namespace polycirc::netlist
