// The mapping is that of a tool for FPGAs: a few cuts are kept for each gate, and ranked by their
// flow of cost (Mishchenko and others, "Combinational and sequential mapping with priority cuts").

#include "cones.hpp"

#include <algorithm>
#include <cmath>

namespace polycirc::netlist {
namespace {

/// Leaf k's value at each address.
constexpr std::array<std::uint64_t, Cone::max_leaves> leaf_patterns = {
    0xAAAA'AAAA'AAAA'AAAA, 0xCCCC'CCCC'CCCC'CCCC, 0xF0F0'F0F0'F0F0'F0F0,
    0xFF00'FF00'FF00'FF00, 0xFFFF'0000'FFFF'0000, 0xFFFF'FFFF'0000'0000};

bool depends_on(std::uint64_t entries, unsigned leaf) {
  return cofactor(entries, leaf, false) != cofactor(entries, leaf, true);
}

/// Wires, rising, that all paths to a gate pass through.
struct Cut {
  std::array<std::uint32_t, Cone::max_leaves> wires = {};
  std::uint32_t size = 0;
  double cost = 0;

  [[nodiscard]] std::span<const std::uint32_t> leaves() const { return {wires.data(), size}; }
};

class Mapper {
 public:
  explicit Mapper(const Circuit<Z2>& circuit)
      : circuit_(circuit), best_(circuit.wire_count()), readers_(circuit.wire_count()) {
    for (const Gate<Z2>& gate : circuit.gates()) {
      for (const Wire wire : gate.operands()) ++readers_[wire.index];
    }
    // Each pass knows better which wires are shared.
    for (int pass = 0; pass < 3; ++pass) {
      choose_cuts();
      count_readers();
    }
  }

  [[nodiscard]] bool is_root(std::size_t wire) const { return readers_[wire] > 0; }
  [[nodiscard]] std::span<const std::uint32_t> leaves_of(std::size_t wire) const {
    return best_[wire].leaves();
  }

  [[nodiscard]] std::uint64_t entries_of(std::uint32_t root) const {
    std::map<std::uint32_t, std::uint64_t> values;
    for (const std::uint32_t leaf : leaves_of(root))
      values.emplace(leaf, leaf_patterns.at(values.size()));
    for (std::vector pending = {root}; !pending.empty();) {
      const Gate<Z2>& gate = gate_of(pending.back());
      const auto unknown = std::ranges::find_if(
          gate.operands(), [&](Wire wire) { return !values.contains(wire.index); });
      if (unknown != gate.operands().end()) {
        pending.push_back(unknown->index);
        continue;
      }
      std::uint64_t entries = 0;
      for (unsigned address = 0; address < 64; ++address) {
        entries |=
            std::uint64_t{gate.operation().apply([&](unsigned i) {
              return static_cast<Z2::Value>((values.at(gate.operands()[i].index) >> address) & 1U);
            })}
            << address;
      }
      values[pending.back()] = entries;
      pending.pop_back();
    }
    return values.at(root);
  }

 private:
  [[nodiscard]] const Gate<Z2>& gate_of(std::size_t wire) const {
    return circuit_.gates()[wire - circuit_.input_count()];
  }

  /// Leaves less one add up to the paths that meet again outside any cone. A little more for a
  /// large table keeps the polynomial small.
  [[nodiscard]] double cost_of(const Cut& cut) const {
    double cost = std::max(cut.size, 1U) - 1 + std::ldexp(0.01, static_cast<int>(cut.size));
    for (const std::uint32_t leaf : cut.leaves())
      cost += best_[leaf].cost / std::max(1U, readers_[leaf]);
    return cost;
  }

  [[nodiscard]] std::vector<Cut> merged(std::span<const Cut> left,
                                        std::span<const Cut> right) const {
    constexpr std::size_t kept = 8;
    std::vector<Cut> cuts;
    for (const Cut& a : left) {
      for (const Cut& b : right) {
        std::array<std::uint32_t, std::size_t{2}* Cone::max_leaves> both = {};
        Cut cut{
            .size = static_cast<std::uint32_t>(
                std::ranges::set_union(a.leaves(), b.leaves(), both.begin()).out - both.begin())};
        if (cut.size > Cone::max_leaves) continue;
        std::copy_n(both.begin(), cut.size, cut.wires.begin());
        cut.cost = cost_of(cut);
        cuts.push_back(cut);
      }
    }
    const auto rank = [](const Cut& cut) { return std::tie(cut.cost, cut.size, cut.wires); };
    std::ranges::sort(cuts, {}, rank);
    cuts.erase(std::ranges::unique(cuts, {}, rank).begin(), cuts.end());
    return {cuts.begin(), cuts.begin() + static_cast<std::ptrdiff_t>(std::min(kept, cuts.size()))};
  }

  void choose_cuts() {
    std::vector<std::vector<Cut>> cuts(circuit_.wire_count());
    for (std::uint32_t wire = 0; wire < cuts.size(); ++wire) {
      if (wire >= circuit_.input_count()) {
        const std::vector<Cut> none(1);
        const std::span<const Wire> operands = gate_of(wire).operands();
        const auto cuts_of = [&](std::size_t i) -> std::span<const Cut> {
          return i < operands.size() ? cuts[operands[i].index] : none;
        };
        cuts[wire] = merged(cuts_of(0), cuts_of(1));
        best_[wire] = cuts[wire].front();
        if (best_[wire].size == 0) continue;  // a constant is never a leaf
      }
      cuts[wire].push_back({.wires = {wire}, .size = 1});
    }
  }

  void count_readers() {
    std::ranges::fill(readers_, 0);
    for (const Wire wire : circuit_.outputs()) ++readers_[wire.index];
    for (std::size_t wire = readers_.size(); wire-- > 0;) {
      if (!is_root(wire)) continue;
      for (const std::uint32_t leaf : leaves_of(wire)) ++readers_[leaf];
    }
  }

  const Circuit<Z2>& circuit_;
  std::vector<Cut> best_;
  std::vector<std::uint32_t> readers_;
};

}  // namespace

std::uint64_t cofactor(std::uint64_t entries, unsigned leaf, bool value) {
  const unsigned apart = 1U << leaf;
  const std::uint64_t kept = (value ? entries >> apart : entries) & ~leaf_patterns.at(leaf);
  return kept | kept << apart;
}

unsigned best_split(std::uint64_t entries) {
  std::pair<unsigned, unsigned> best = {~0U, 0};
  for (unsigned leaf = 0; leaf < Cone::max_leaves; ++leaf) {
    if (!depends_on(entries, leaf)) continue;
    unsigned left = 0;
    for (unsigned other = 0; other < Cone::max_leaves; ++other) {
      for (const bool value : {false, true})
        left += depends_on(cofactor(entries, leaf, value), other) ? 1U : 0U;
    }
    best = std::min(best, {left, leaf});
  }
  return best.second;
}

Cones::Cones(const Circuit<Z2>& circuit) : inputs(circuit.input_count()) {
  // Over the reals, R of this many takes about 2 GB.
  constexpr std::size_t most_wires = std::size_t{1} << 20;
  if (circuit.wire_count() > most_wires) {
    throw Error(fmt::format(
        "counter and adam take up to {} inputs and gates, and this has {}. Split it up.",
        most_wires, circuit.wire_count()));
  }
  const Mapper mapper(circuit);
  std::vector<std::uint32_t> nodes(circuit.wire_count());
  for (std::uint32_t wire = 0; wire < nodes.size(); ++wire) {
    nodes[wire] = wire < inputs ? wire : static_cast<std::uint32_t>(inputs + cones.size());
    if (wire < inputs || !mapper.is_root(wire)) continue;
    Cone& cone = cones.emplace_back(Cone{{}, mapper.entries_of(wire)});
    for (const std::uint32_t leaf : mapper.leaves_of(wire)) cone.leaves.push_back(nodes[leaf]);
  }
  for (const Wire wire : circuit.outputs()) outputs.push_back(nodes[wire.index]);
}

}  // namespace polycirc::netlist
