#include "counter_learner.hpp"

#include <fmt/ranges.h>

#include <bit>

namespace polycirc::netlist {
namespace {

void set_pushes(text::Templates& source) {
  source.set("WRONG_PUSH", CounterLearner::wrong_push)
      .set("RIGHT_PUSH", CounterLearner::right_push);
}

class StepWriter {
 public:
  explicit StepWriter(const Trainable& learner)
      : net_(learner.model().circuit()),
        parameters_(learner.values().size()),
        learns_(net_.inputs + net_.cones.size()),
        terms_(learns_.size()),
        reach_(learns_.size()) {
    std::fill_n(learns_.begin(), parameters_, true);
  }

  std::string forward() {
    text::Lines out;
    for (std::size_t node = net_.inputs; const Cone& cone : net_.cones) {
      std::vector<std::string> leaves;
      for (const std::uint32_t leaf : cone.leaves) {
        leaves.insert(leaves.begin(), name_of(leaf));
        if (learns_[leaf]) learns_[node] = true;
      }
      if (leaves.empty()) leaves.emplace_back("1'b0");
      const unsigned entries = 1U << leaves.size();
      out.add(
          "  localparam [{1}:0] T{0} = {2}'h{3:X};\n  wire [{4}:0] a{0} = {{{5}}};\n  wire n{0} = "
          "T{0}[a{0}];",
          node++, entries - 1, entries, cone.entries >> (64 - entries), leaves.size() - 1,
          fmt::join(leaves, ", "));
    }
    for (std::size_t i = 0; i < net_.outputs.size(); ++i) {
      out.add("  assign prediction_o[{}] = {};", i, name_of(net_.outputs[i]));
      add_term(net_.outputs[i], fmt::format("push(prediction_o[{0}], label_i[{0}])", i),
               CounterLearner::wrong_push);
    }
    return out.text();
  }

  /// After `forward`.
  std::string backward() {
    text::Lines out;
    const auto change_of = [&](std::size_t node) {
      return terms_[node].empty() ? "{W{1'b0}}"
                                  : fmt::format("{}", fmt::join(terms_[node], "\n      + "));
    };
    for (std::size_t node = learns_.size(); node-- > net_.inputs;) {
      if (!learns_[node]) continue;
      out.add("  wire [W-1:0] d{} = {};", node, change_of(node));
      const std::vector<std::uint32_t>& leaves = net_.cones[node - net_.inputs].leaves;
      for (std::size_t k = 0; k < leaves.size(); ++k) {
        add_term(leaves[k],
                 fmt::format("share(T{0}[a{0} | {1}'d{2}], T{0}[a{0} & ~{1}'d{2}], d{0})", node,
                             leaves.size(), 1U << k),
                 reach_[node]);
      }
    }
    for (std::size_t i = 0; i < parameters_; ++i)
      out.add("  assign counters_o[{0}+:8] = saturating_sum(counters_i[{0}+:8], {1});", 8 * i,
              change_of(i));
    return out.text();
  }

  /// After `backward`: enough for every change, or else those at which the host's wrap round too.
  [[nodiscard]] unsigned change_bits() const {
    const std::uint64_t most =
        std::max<std::uint64_t>(std::ranges::max(reach_), CounterLearner::wrong_push);
    return std::min(static_cast<unsigned>(std::bit_width(most)) + 1, CounterLearner::change_bits);
  }

 private:
  [[nodiscard]] std::string name_of(std::size_t node) const {
    return node < parameters_   ? fmt::format("!counters_i[{}]", 8 * node + 7)
           : node < net_.inputs ? fmt::format("inputs_i[{}]", node - parameters_)
                                : fmt::format("n{}", node);
  }

  void add_term(std::size_t node, std::string term, std::uint64_t reach) {
    if (!learns_[node]) return;
    terms_[node].push_back(std::move(term));
    reach_[node] = std::min(reach_[node] + reach, std::uint64_t{1} << CounterLearner::change_bits);
  }

  Cones net_;
  std::size_t parameters_;
  // For each node: whether it depends on a parameter, what its change sums, and how large that
  // gets.
  std::vector<bool> learns_;
  std::vector<std::vector<std::string>> terms_;
  std::vector<std::uint64_t> reach_;
};

}  // namespace

void set_counter_verilog(const Trainable& learner, text::Templates& source) {
  StepWriter writer(learner);
  set_pushes(source);
  source.set("FORWARD", writer.forward());
  source.set("BACKWARD", writer.backward());
  source.set("CHANGE_BITS", writer.change_bits());
}

void set_counter_c(const Trainable& learner, text::Templates& source) {
  Cones net(learner.model().circuit());
  if (net.cones.empty()) net.cones.emplace_back();  // C has no empty array
  text::Lines cones;
  for (const Cone& cone : net.cones) {
    cones.add("    {{{{0x{:08X}u, 0x{:08X}u}}, {{{}}}, {}}},", cone.entries & 0xFFFF'FFFFU,
              cone.entries >> 32,
              cone.leaves.empty() ? "0" : fmt::format("{}", fmt::join(cone.leaves, ", ")),
              cone.leaves.size());
  }
  std::vector<std::string> nodes(net.outputs.size());
  std::ranges::transform(net.outputs, nodes.begin(),
                         [](auto node) { return std::to_string(node); });
  text::Lines outputs;
  outputs.add_list("    ", nodes);
  set_pushes(source);
  source.set("NODE_TYPE", net.inputs + net.cones.size() < 0x10000 ? "uint16_t" : "uint32_t")
      .set("FIRST_CONE", net.inputs)
      .set("CONE_COUNT", net.cones.size())
      .set("OUTPUT_BITS", net.outputs.size())
      .set("CONES", cones.text())
      .set("OUTPUT_NODES", outputs.text());
}

}  // namespace polycirc::netlist
