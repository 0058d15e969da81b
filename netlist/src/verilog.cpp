#include <fmt/ranges.h>

#include <map>

#include "counter_learner.hpp"
#include "embedded/netlist.hpp"
#include "expressions.hpp"
#include "polycirc/netlist/source.hpp"
#include "polycirc/netlist/vectors.hpp"
#include "support.hpp"

namespace polycirc::netlist {
namespace {

/// The buses, under names that Verilog takes.
struct Ports {
  Ports(const Netlist& netlist, const std::string& module_name, const std::string& clock_name = {})
      : inputs(netlist.inputs()), outputs(netlist.outputs()) {
    std::set<std::string> taken = {module_name};
    for (Buses* const side : {&inputs, &outputs}) {
      for (Bus& bus : *side) bus.name = claim_name(text::identifier(bus.name, "port"), taken);
    }
    clock = claim_name(text::identifier(clock_name, "port"), taken);
  }

  Buses inputs;
  Buses outputs;
  std::string clock;
};

/// In pieces, since tools limit the length of a literal.
std::string literal(const Bits& bits) {
  constexpr std::size_t piece_bits = 256;
  std::vector<std::string> pieces;
  for (std::size_t first = 0; first < bits.size(); first += piece_bits) {
    const std::size_t end = std::min(bits.size(), first + piece_bits);
    std::string digits;
    for (std::size_t low = first; low < end; low += 4) {
      unsigned digit = 0;
      for (std::size_t i = low; i < std::min(end, low + 4); ++i)
        digit |= unsigned{bits[i]} << (i - low);
      digits.insert(0, fmt::format("{:X}", digit));
    }
    pieces.push_back(fmt::format("{}'h{}", end - first, digits));
  }
  if (pieces.size() == 1) return pieces[0];
  return fmt::format("{{\n      {}\n    }}",
                     fmt::join(pieces.rbegin(), pieces.rend(), ",\n      "));
}

/// The blocks that clock the state: one for each asynchronous reset, and one for the rest.
std::string state_blocks(const Clocked& circuit, const Ports& ports) {
  const std::string edge =
      fmt::format("{}edge {}", circuit.on_falling_edge() ? "neg" : "pos", ports.clock);
  if (circuit.resets().empty())
    return fmt::format("  always @({}) {} <= {};\n", edge, ports.inputs.back().name,
                       ports.outputs.back().name);

  const std::vector<std::string> originals = bit_names(circuit.inputs());
  const std::vector<std::string> inputs = bit_names(ports.inputs);
  std::vector<std::string> stored = bit_names(std::span(ports.inputs).last(1));
  const std::vector<std::string> next = bit_names(std::span(ports.outputs).last(1));
  // By source and level: what a reset does, and what a clock does.
  std::map<std::pair<std::string, bool>, std::array<text::Lines, 2>> blocks;
  for (const AsynchronousReset& reset : circuit.resets()) {
    const auto source = std::ranges::find(originals, reset.source);
    if (source == originals.end()) {
      throw Error(fmt::format(
          "the asynchronous reset of {} comes from {}, and only one that is an input can be kept. "
          "Make it a port, or make the reset wait for the clock.",
          in_quotes(reset.flip_flop), in_quotes(reset.source)));
    }
    auto& [on_reset, on_clock] =
        blocks[{inputs[static_cast<std::size_t>(source - originals.begin())], reset.level}];
    const std::string bit = std::exchange(stored.at(reset.state_bit), {});
    on_reset.add("      {} <= 1'b{:d};", bit, reset.value);
    on_clock.add("      {} <= {};", bit, next[reset.state_bit]);
  }
  text::Lines out;
  for (const auto& [key, lines] : blocks) {
    const auto& [source, level] = key;
    out.add(
        "  always @({} or {}edge {}) begin\n"
        "    if ({}{}) begin\n{}    end else begin\n{}    end\n"
        "  end",
        edge, level ? "pos" : "neg", source, level ? "" : "!", source, lines[0].text(),
        lines[1].text());
  }
  for (std::size_t bit = 0; bit < stored.size(); ++bit) {
    if (!stored[bit].empty()) out.add("  always @({}) {} <= {};", edge, stored[bit], next[bit]);
  }
  return out.text();
}

/// The logic between the flip-flops. It leaves out the gates that only stood for their resets.
Expressions logic_of(Clocked circuit, Buses inputs) {
  for (const AsynchronousReset& reset :
       std::vector(circuit.resets().begin(), circuit.resets().end())) {
    const auto bus = std::ranges::find(circuit.inputs(), reset.source, &Bus::name);
    if (!reset.is_only_reset || bus == circuit.inputs().end()) continue;
    inputs.erase(inputs.begin() + (bus - circuit.inputs().begin()));
    circuit = circuit.frozen({&reset.source, 1}, {reset.level ? Z2::zero() : Z2::one()});
    circuit = circuit.with_step(circuit.step().simplify_boolean());
  }
  return express(circuit.step().circuit(), bit_names(inputs), {"wire", "1'b0", "1'b1"});
}

std::string declaration_of(const Bus& bus) {
  return bus.range() + (bus.is_vector() ? " " : "") + bus.name;
}

std::string module_of(const Clocked& circuit, const std::string& name, std::string_view purpose) {
  const Netlist& netlist = circuit.step();
  const Ports ports(netlist, name, circuit.clock());
  const std::size_t input_count = circuit.inputs().size();
  const Buses originals = joined(circuit.inputs(), circuit.outputs());
  const Buses all = joined(std::span(ports.inputs).first(input_count),
                           std::span(ports.outputs).first(circuit.outputs().size()));
  text::Lines list;
  if (circuit.has_state()) list.add("    input  wire {},", ports.clock);
  for (std::size_t i = 0; i < all.size(); ++i) {
    list.add(
        "    {} wire {}{}{}", i < input_count ? "input " : "output", declaration_of(all[i]),
        i + 1 < all.size() ? "," : "",
        all[i].name == originals[i].name ? "" : "  // " + text::comment_text(originals[i].name));
  }
  text::Lines state;
  if (circuit.has_state()) {
    if (!circuit.resets().empty())
      state.add("  /* verilator lint_off MULTIDRIVEN */  // each bit has one block, by its reset");
    state.add("  reg  {} = {};\n  wire {};", declaration_of(ports.inputs.back()),
              literal(circuit.initial_state()), declaration_of(ports.outputs.back()));
    state.add("{}", state_blocks(circuit, ports));
  }

  Expressions logic = logic_of(circuit, ports.inputs);
  text::Lines& body = logic.declarations;
  if (!body.text().empty()) body.add("");
  const std::vector<std::string> outputs = bit_names(ports.outputs);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    body.add("  assign {} = {};", outputs[i], logic.outputs[i]);
  }
  if (!logic.unused_inputs.empty()) {
    body.add("\n  wire _unused = &{{");
    body.add_list("    ", logic.unused_inputs);
    body.add("  }};");
  }
  return templates()
      .set("NAME", name)
      .set("PURPOSE", purpose)
      .set("PORTS", list.text())
      .set("BODY", state.text() + body.text())
      .fill("circuit.v");
}

/// Each of the step's ports, on its slice of one of the learner's vectors.
std::string step_connections(const Trainable& learner, const Ports& ports) {
  const Buses all = joined(ports.inputs, ports.outputs);
  const std::initializer_list<std::pair<std::string_view, std::span<const Bus>>> groups = {
      {"parameters_q", learner.parameters()},
      {"inputs_i", learner.inputs()},
      {"label_i", learner.outputs()},
      {"parameters_d", learner.parameters()},
      {"prediction_o", learner.outputs()}};
  text::Lines out;
  std::size_t port = 0;
  for (const auto& [vector, buses] : groups) {
    std::size_t first = 0;
    for (const Bus& bus : buses) {
      out.add("      .{}({}[{}:{}]){}", all[port].name, vector, first + bus.width - 1, first,
              port + 1 < all.size() ? "," : "");
      first += bus.width;
      ++port;
    }
  }
  return out.text();
}

}  // namespace

Files to_verilog(const Netlist& netlist, std::string_view name) {
  return to_verilog(Clocked(netlist), name);
}

Files to_verilog(const Clocked& circuit, std::string_view name) {
  const std::string module_name = text::identifier(name, "circuit");
  return {
      {module_name + ".v", module_of(circuit, module_name,
                                     "The circuit " + text::comment_text(circuit.step().name()))}};
}

Files to_verilog(const Trainable& learner, std::string_view name) {
  const std::string prefix = text::identifier(name, "circuit");
  text::Templates source = templates();
  source.set("NAME", prefix)
      .set("ID", fmt::format("{:08X}", learner.id()))
      .set("PARAMETER_BITS", learner.memory().size())
      .set("INPUT_BITS", total_width(learner.inputs()))
      .set("OUTPUT_BITS", total_width(learner.outputs()))
      .set("PARAMETERS", format_buses(learner.parameters()))
      .set("INPUTS", format_buses(learner.inputs()))
      .set("OUTPUTS", format_buses(learner.outputs()))
      .set("INITIAL", literal(learner.memory()));

  Files files;
  if (learner.rule() == Rule::counter) {
    set_counter_verilog(learner, source);
    files[prefix + "_step.v"] = source.flag("counter").fill("counter_step.v");
  } else {
    const Netlist step = learner.step();
    source.set("CONNECTIONS", step_connections(learner, Ports(step, prefix + "_step")));
    files[prefix + "_step.v"] =
        module_of(step, prefix + "_step",
                  "One step of reverse derivative ascent, p + R[f](p, x, y + f(p, x))");
  }
  files[prefix + ".v"] = source.fill("learner.v");
  files[prefix + "_uart_reset.v"] = source.fill("uart_reset.v");
  for (const char* const suffix : {"_uart", "_circuit_link", "_framer", "_serial"}) {
    files[prefix + suffix + ".v"] = embedded::netlist.module(prefix, suffix);
  }
  text::Lines list;
  for (const auto& file : files) list.add("{}", file.first);
  files[prefix + ".f"] = list.text();
  return files;
}

}  // namespace polycirc::netlist
