#include <fmt/ranges.h>

#include <algorithm>

#include "polycirc/netlist/blif.hpp"
#include "support.hpp"

namespace polycirc::netlist {
namespace {

/// A name that is one word of BLIF. One that starts with $ is left to the inner nets.
std::string blif_word(std::string name) {
  for (char& c : name) {
    if (static_cast<unsigned char>(c) <= ' ' || c == '#' || c == '\\' || c == 0x7F) c = '_';
  }
  if (name.empty() || name.starts_with('$')) name.insert(0, 1, '_');
  return name;
}

std::vector<std::string> port_words(const Buses& buses, std::set<std::string>& taken) {
  std::vector<std::string> words = bit_names(buses);
  for (std::string& word : words) word = claim_name(blif_word(word), taken);
  return words;
}

void list_ports(text::Lines& out, std::string_view command, std::span<const std::string> words) {
  constexpr std::size_t per_line = 8;
  for (std::size_t first = 0; first < words.size(); first += per_line) {
    out.add("{} {}", command,
            fmt::join(words.subspan(first, std::min(per_line, words.size() - first)), " "));
  }
}

/// A row for each point where the gate gives 1.
void add_rows(text::Lines& out, const Operation<Z2>& operation) {
  for (unsigned point = 0; point < 1U << operation.arity(); ++point) {
    const auto bit = [point](unsigned i) { return static_cast<Z2::Value>((point >> i) & 1U); };
    if (operation.apply(bit) == 0) continue;
    std::string pattern;
    for (unsigned i = 0; i < operation.arity(); ++i) pattern += bit(i) == 0 ? '0' : '1';
    out.add("{}{}1", pattern, pattern.empty() ? "" : " ");
  }
}

}  // namespace

std::string to_blif(const Netlist& netlist) {
  return to_blif(Clocked(netlist));
}

std::string to_blif(const Clocked& circuit) {
  const Netlist& netlist = circuit.step();
  const Circuit<Z2>& logic = netlist.circuit();
  std::set<std::string> taken;
  const std::vector<std::string> inputs = port_words(netlist.inputs(), taken);
  const std::vector<std::string> outputs = port_words(netlist.outputs(), taken);
  const auto net = [&](Wire wire) {
    return wire.index < inputs.size() ? inputs[wire.index] : fmt::format("${}", wire.index);
  };

  text::Lines out;
  out.add(".model {}", blif_word(netlist.name()));
  const Bits& state = circuit.initial_state();
  const std::string clock = claim_name(blif_word(circuit.clock()), taken);
  if (circuit.has_state()) out.add(".inputs {}", clock);
  list_ports(out, ".inputs", std::span(inputs).first(inputs.size() - state.size()));
  list_ports(out, ".outputs", std::span(outputs).first(outputs.size() - state.size()));
  for (std::size_t i = 0; i < state.size(); ++i) {
    out.add(".latch {} {} {} {} {}", std::span(outputs).last(state.size())[i],
            std::span(inputs).last(state.size())[i], circuit.on_falling_edge() ? "fe" : "re", clock,
            state[i]);
  }
  Wire driven{static_cast<std::uint32_t>(inputs.size())};
  for (const Gate<Z2>& gate : logic.gates()) {
    std::string operands;
    if (gate.operands().size() == 2 && gate.left() == gate.right()) {
      // ABC does not take one net twice in a cover, and x * x must not become x.
      out.add(".names {} {}_copy\n1 1", net(gate.left()), net(driven));
      operands = fmt::format("{} {}_copy ", net(gate.left()), net(driven));
    } else {
      for (const Wire wire : gate.operands()) operands += net(wire) + ' ';
    }
    out.add(".names {}{}", operands, net(driven));
    add_rows(out, gate.operation());
    ++driven.index;
  }
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    out.add(".names {} {}\n1 1", net(logic.outputs()[i]), outputs[i]);
  }
  out.add(".end");
  return out.text();
}

}  // namespace polycirc::netlist
