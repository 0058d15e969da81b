#include "parameters.hpp"

#include <algorithm>

#include "support.hpp"

namespace polycirc::netlist {
namespace {

/// `inner`, with its input i on the wire `connect(builder, i)`.
template <class Connect>
Netlist rewired(const Netlist& inner, Buses inputs, Connect connect) {
  return build_netlist(inner.name(), std::move(inputs), inner.outputs(), [&](auto& builder) {
    std::vector<Wire> wires(inner.circuit().input_count());
    for (std::size_t i = 0; i < wires.size(); ++i) wires[i] = connect(builder, i);
    const auto moved = builder.append(inner.circuit(), [&](std::size_t i) { return wires[i]; });
    for (const Wire wire : inner.circuit().outputs()) builder.output(moved(wire));
  });
}

}  // namespace

Netlist with_parameters_first(const Clocked& circuit, const std::set<std::string>& names) {
  const Netlist& netlist = circuit.step();
  Buses inputs = circuit.inputs_named(std::vector(names.begin(), names.end()));
  if (names.empty() || names.size() == netlist.inputs().size()) {
    throw Error(fmt::format("the parameters must be some of the inputs, but not all: {}",
                            format_buses(circuit.inputs(), buses_in_a_message)));
  }
  std::ranges::copy_if(netlist.inputs(), std::back_inserter(inputs),
                       [&](const Bus& bus) { return !names.contains(bus.name); });

  std::size_t next_parameter = 0;
  std::size_t next_other = total_width(std::span(inputs).first(names.size()));
  std::vector<std::size_t> places;
  for (const Bus& bus : netlist.inputs()) {
    std::size_t& next = names.contains(bus.name) ? next_parameter : next_other;
    for (std::uint32_t bit = 0; bit < bus.width; ++bit) places.push_back(next++);
  }
  return rewired(netlist, inputs,
                 [&](auto& builder, std::size_t i) { return builder.input(places[i]); });
}

Netlist with_constants(const Netlist& model, std::size_t buses, const Bits& values) {
  const std::span inputs(model.inputs());
  check_width(values, inputs.first(buses), "the parameters");
  const auto connect = [&](auto& builder, std::size_t i) {
    return i < values.size() ? builder.constant(values[i]) : builder.input(i - values.size());
  };
  return rewired(model, joined(inputs.subspan(buses), {}), connect).simplify();
}

}  // namespace polycirc::netlist
