#include "polycirc/netlist/netlist.hpp"

#include <algorithm>

#include "polycirc/circuit/forward_derivative.hpp"
#include "polycirc/circuit/reverse.hpp"
#include "polycirc/circuit/simplify.hpp"
#include "polycirc/diagram/adapters.hpp"
#include "polycirc/netlist/clocked.hpp"
#include "support.hpp"

namespace polycirc::netlist {
namespace {

/// Bundles of no wires have no bus.
Buses buses_of(const Bundles& bundles, std::span<const WireType> types, std::string_view unnamed) {
  Buses buses;
  for (const WireType type : types) {
    const auto width = static_cast<std::uint32_t>(bundles.extent(type).plain_wires);
    const std::string_view name = Bundles::is_bundle(type) ? bundles.name(type) : unnamed;
    if (width > 0) buses.push_back({std::string(name), width});
  }
  return buses;
}

Netlist flattened(std::string name, const Diagram<Bundled<CircuitSignature<Z2>>>& diagram) {
  Scratch flat_memory(flatten_bytes(diagram));
  const CircuitDiagram<Z2> flat = checked(flatten(diagram, flat_memory));
  Scratch memory(to_circuit_bytes(flat));
  const Bundles& bundles = diagram.signature().bundles;
  return {std::move(name), checked(to_circuit(flat, memory)),
          buses_of(bundles, diagram.input_types(), "x"),
          buses_of(bundles, diagram.output_types(), "y")};
}

/// "d_", or for a derivative of a derivative "d2_", and so on.
std::string change_prefix(const Netlist& netlist) {
  const Buses all = joined(netlist.inputs(), netlist.outputs());
  for (unsigned order = 1;; ++order) {
    std::string prefix = order == 1 ? "d_" : fmt::format("d{}_", order);
    if (std::none_of(all.begin(), all.end(),
                     [&](const Bus& bus) { return bus.name.starts_with(prefix); })) {
      return prefix;
    }
  }
}

}  // namespace

std::string Bus::range() const {
  return is_vector() ? fmt::format("[{}:{}]", std::uint64_t{first_index} + width - 1, first_index)
                     : "";
}

std::string Bus::bit_name(std::uint32_t bit) const {
  return is_vector() ? fmt::format("{}[{}]", name, std::uint64_t{first_index} + bit) : name;
}

std::size_t total_width(std::span<const Bus> buses) {
  std::size_t total = 0;
  for (const Bus& bus : buses) total += bus.width;
  return total;
}

struct Netlist::Contents {
  explicit Contents(const Circuit<Z2>& original) : memory(circuit_bytes<Z2>(size_of(original))) {
    CircuitBuilder<Z2> builder(size_of(original), memory);
    builder.append(original, [&](std::size_t i) { return builder.input(i); });
    for (const Wire wire : original.outputs()) builder.output(wire);
    circuit = checked(builder.finish());
  }

  Scratch memory;
  Circuit<Z2> circuit;
  std::string name;
  Buses inputs;
  Buses outputs;
};

Netlist::Netlist(std::string name, const Circuit<Z2>& circuit, Buses inputs, Buses outputs) {
  if (total_width(inputs) != circuit.input_count() ||
      total_width(outputs) != circuit.output_count()) {
    throw Error(fmt::format("the buses have {} inputs and {} outputs, but the circuit {} and {}.",
                            total_width(inputs), total_width(outputs), circuit.input_count(),
                            circuit.output_count()));
  }
  std::set<std::string> taken;
  for (Buses* const side : {&inputs, &outputs}) {
    for (Bus& bus : *side) {
      if (bus.width == 0 || bus.name.empty()) throw Error("a bus needs a name and a wire.");
      bus.name = claim_name(bus.name, taken);
    }
  }
  auto contents = std::make_shared<Contents>(circuit);
  contents->name = std::move(name);
  contents->inputs = std::move(inputs);
  contents->outputs = std::move(outputs);
  contents_ = std::move(contents);
}

Netlist::Netlist(std::string name, const Diagram<Bundled<CircuitSignature<Z2>>>& diagram)
    : Netlist(flattened(std::move(name), diagram)) {}

const std::string& Netlist::name() const {
  return contents_->name;
}
const Circuit<Z2>& Netlist::circuit() const {
  return contents_->circuit;
}
const Buses& Netlist::inputs() const {
  return contents_->inputs;
}
const Buses& Netlist::outputs() const {
  return contents_->outputs;
}

std::uint32_t Netlist::depth() const {
  std::vector<std::uint32_t> depths(circuit().input_count());
  for (const Gate<Z2>& gate : circuit().gates()) {
    std::uint32_t depth = 0;
    for (const Wire wire : gate.operands()) depth = std::max(depth, depths[wire.index] + 1);
    depths.push_back(depth);
  }
  std::uint32_t deepest = 0;
  for (const Wire wire : circuit().outputs()) deepest = std::max(deepest, depths[wire.index]);
  return deepest;
}

std::vector<Bits> Netlist::evaluate(std::span<const Bits> rows) const {
  return Clocked(*this).evaluate({{{rows.begin(), rows.end()}, {}}});
}

Netlist Netlist::reverse() const {
  const std::string prefix = change_prefix(*this);
  Scratch memory(reverse_bytes(circuit()));
  return Netlist(name() + "_reverse", checked(polycirc::reverse(circuit(), memory)),
                 joined(inputs(), with_prefix(prefix, outputs())), with_prefix(prefix, inputs()))
      .simplify();
}

Netlist Netlist::forward_derivative() const {
  const std::string prefix = change_prefix(*this);
  Scratch memory(forward_derivative_bytes(circuit()));
  return Netlist(name() + "_forward", checked(polycirc::forward_derivative(circuit(), memory)),
                 joined(inputs(), with_prefix(prefix, inputs())), with_prefix(prefix, outputs()))
      .simplify();
}

Netlist Netlist::simplify() const {
  Scratch memory(simplify_bytes(circuit()));
  return {name(), checked(polycirc::simplify(circuit(), memory)), inputs(), outputs()};
}

Netlist Netlist::simplify_boolean() const {
  Scratch memory(simplify_bytes(circuit()));
  return {name(), checked(polycirc::simplify_boolean(circuit(), memory)), inputs(), outputs()};
}

}  // namespace polycirc::netlist
