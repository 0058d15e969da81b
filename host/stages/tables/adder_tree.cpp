#include "tables.hpp"

#include <algorithm>

#include "pipeline.hpp"

namespace polycirc::hw {
namespace {

/// Each takes three votes, and each adder above them takes one more as its carry.
std::uint32_t full_adders_for(std::uint32_t votes) {
  return votes / 4 + 1;
}

struct Count {
  Signal signal;
  std::uint32_t highest = 0;
};

/// Takes three votes into each first count, and leaves the others loose.
std::vector<Count> first_counts(std::uint32_t votes, Pipeline& pipeline,
                                std::vector<Signal>& loose) {
  if (votes >= 3) {
    pipeline.body().add(
        "  function automatic [1:0] count3(input [2:0] v);\n"
        "    count3 = {{v[0] & v[1] | v[2] & (v[0] | v[1]), ^v}};\n  endfunction\n");
  }
  std::vector<Count> counts;
  std::uint32_t next = 0;
  while (counts.size() < full_adders_for(votes)) {
    const std::uint32_t taken = std::min(3U, votes - next);
    const std::string value = taken == 3 ? fmt::format("count3(votes_i[{}+:3])", next)
                              : taken == 2
                                  ? fmt::format("{{&votes_i[{0}+:2], ^votes_i[{0}+:2]}}", next)
                                  : fmt::format("votes_i[{}]", next);
    counts.push_back(
        {pipeline.wire(fmt::format("first{}", counts.size()), bits_for(taken), value), taken});
    next += taken;
  }
  for (; next < votes; ++next) loose.push_back({fmt::format("votes_i[{}]", next)});
  return counts;
}

std::vector<Count> weights_as_counts(WeightLayout layout, std::uint32_t votes) {
  std::vector<Count> counts;
  for (std::uint32_t first = 0; first < votes; first += layout.weight_bits) {
    counts.push_back(
        {{fmt::format("votes_i[{}+:{}]", first, layout.weight_bits), layout.weight_bits},
         layout.highest_weight()});
  }
  return counts;
}

/// On an iCE40, a carry chain this short saves no cell, and a hundred of them choke the placer.
void add_count7_function(text::Lines& body) {
  body.add(
      "  function automatic [2:0] count7(input [1:0] a, input [1:0] b, input v);\n"
      "    reg [1:0] low;\n    begin\n      low = count3({{a[0], b[0], v}});\n"
      "      count7 = {{count3({{a[1], b[1], low[1]}}), low[0]}};\n    end\n  endfunction\n");
}

Count add_counts(const Count& a, const Count& b, std::vector<Signal>& loose,
                 const std::string& name, bool has_count7, Pipeline& pipeline) {
  const std::uint32_t highest = a.highest + b.highest + (loose.empty() ? 0 : 1);
  const unsigned width = bits_for(highest);
  if (loose.empty()) {
    return {pipeline.wire(name, width, a.signal.widened(width) + " + " + b.signal.widened(width)),
            highest};
  }
  const std::string carry = loose.back().text;
  loose.pop_back();
  if (has_count7 && a.highest == 3 && b.highest == 3) {
    return {pipeline.wire(name, 3,
                          fmt::format("count7({}, {}, {})", a.signal.text, b.signal.text, carry)),
            highest};
  }
  if (pipeline.ends_in_registers()) {
    return {pipeline.wire(name, width,
                          fmt::format("{} + {} + {}", a.signal.widened(width),
                                      b.signal.widened(width), Signal{carry}.widened(width))),
            highest};
  }
  // Yosys would merge plain sums in a row into one tree of full adders, half as large again. An
  // extra low bit keeps them apart. Its other half is a constant, since one net on both inputs of
  // a carry cell can hang nextpnr's router.
  const auto operand = [&](const Signal& addend, std::string_view low_bit) {
    const Signal joined{fmt::format("{}, {}", addend.text, low_bit), addend.width + 1};
    return addend.width == width ? "{" + joined.text + "}" : joined.widened(width + 1);
  };
  const Signal doubled =
      pipeline.wire(name, width + 1, operand(a.signal, carry) + " + " + operand(b.signal, "1'b1"));
  pipeline.body().add("  wire unused_{0} = {0}[0];", doubled.text);
  return {{fmt::format("{}[{}:1]", doubled.text, width), width}, highest};
}

}  // namespace

unsigned adder_layers(const TableNetwork& network, std::uint32_t tables) {
  return bits_for((network.layout().weight_bits == 1 ? full_adders_for(tables) : tables) - 1);
}

void add_adder_tree(Generation& g, std::uint32_t tables, const std::vector<bool>& registered) {
  const WeightLayout layout = g.network.layout();
  const std::uint32_t votes = tables * layout.weight_bits;
  const bool weighted = layout.weight_bits > 1;
  Pipeline pipeline(registered);
  std::vector<Signal> loose;
  std::vector<Count> counts =
      weighted ? weights_as_counts(layout, votes) : first_counts(votes, pipeline, loose);
  const bool has_count7 = g.network.fan_in() <= 4 && !loose.empty();
  if (has_count7) add_count7_function(pipeline.body());
  while (pipeline.layer() < registered.size()) {
    // One without a partner goes first next time, so that it cannot be left out twice.
    std::vector<Count> sums;
    if (counts.size() % 2 == 1) sums.push_back(counts.back());
    for (std::size_t i = 0; i + 1 < counts.size(); i += 2) {
      sums.push_back(add_counts(counts[i], counts[i + 1], loose, fmt::format("sum{}", sums.size()),
                                has_count7, pipeline));
    }
    for (std::size_t i = 0; i < sums.size(); ++i) {
      sums[i].signal = pipeline.carry(fmt::format("sum{}", i), sums[i].signal);
    }
    for (std::size_t i = 0; i < loose.size(); ++i) {
      loose[i] = pipeline.carry(fmt::format("vote{}", i), loose[i]);
    }
    pipeline.end_layer();
    counts = std::move(sums);
  }
  pipeline.body().add("  assign score_o = {};", counts.at(0).signal.text);
  g.add_module(
      "_votes",
      weighted ? "// Adds up one class's weights, with a tree of adders."
               : "// Counts one class's votes, with a tree of adders that each take one more vote "
                 "as a carry.",
      fmt::format("{}    input  wire [{}-1:0] votes_i,\n    output wire [{}-1:0] score_o\n",
                  pipeline.clock_ports(), votes, bits_for(counts.at(0).highest)),
      pipeline.body());
}

}  // namespace polycirc::hw
