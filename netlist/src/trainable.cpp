#include "polycirc/netlist/trainable.hpp"

#include <algorithm>

#include "polycirc/bits/crc32.hpp"
#include "polycirc/learn/ascent.hpp"
#include "polycirc/learn/ascent_step.hpp"
#include "polycirc/learn/circuit_lens.hpp"
#include "polycirc/learn/losses.hpp"
#include "polycirc/netlist/vectors.hpp"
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

Netlist with_parameters_first(const Netlist& netlist, const std::set<std::string>& names) {
  for (const std::string& name : names) {
    if (std::ranges::find(netlist.inputs(), name, &Bus::name) == netlist.inputs().end()) {
      throw Error(fmt::format("the parameter {} is not an input. Name whole buses from: {}",
                              in_quotes(name), format_buses(netlist.inputs(), buses_in_a_message)));
    }
  }
  if (names.empty() || names.size() == netlist.inputs().size()) {
    throw Error(fmt::format("the parameters must be some of the inputs, but not all: {}",
                            format_buses(netlist.inputs(), buses_in_a_message)));
  }
  Buses inputs = netlist.inputs();
  std::stable_partition(inputs.begin(), inputs.end(),
                        [&](const Bus& bus) { return names.contains(bus.name); });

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

}  // namespace

struct Trainable::State {
  State(const Netlist& original, const std::set<std::string>& names)
      : netlist(with_parameters_first(original, names)),
        parameters(std::span(netlist.inputs()).first(names.size())),
        values(total_width(parameters)),
        change(netlist.circuit().output_count()),
        memory(CircuitLens<Z2>::bytes_needed(netlist.circuit())),
        learner(Ascent<Z2>(values),
                checked(CircuitLens<Z2>::create(netlist.circuit(), values.size(), memory)),
                XorLoss<>(change)) {}

  Netlist netlist;
  std::span<const Bus> parameters;
  Bits values;
  Bits change;
  Scratch memory;
  Learner<Ascent<Z2>, CircuitLens<Z2>, XorLoss<>> learner;
};

Trainable::Trainable(const Netlist& netlist, std::span<const std::string> parameter_names)
    : state_(std::make_unique<State>(
          netlist, std::set<std::string>(parameter_names.begin(), parameter_names.end()))) {}
Trainable::Trainable(Trainable&&) noexcept = default;
Trainable& Trainable::operator=(Trainable&&) noexcept = default;
Trainable::~Trainable() = default;

const Netlist& Trainable::model() const {
  return state_->netlist;
}
std::span<const Bus> Trainable::parameters() const {
  return state_->parameters;
}
std::span<const Bus> Trainable::inputs() const {
  return std::span(state_->netlist.inputs()).subspan(parameters().size());
}
std::span<const Bus> Trainable::outputs() const {
  return state_->netlist.outputs();
}
const Bits& Trainable::values() const {
  return state_->values;
}

void Trainable::set_values(const Bits& values) {
  check_width(values, parameters(), "the parameters");
  std::ranges::copy(values, state_->values.begin());
}

Bits Trainable::predict(const Bits& inputs) {
  check_width(inputs, this->inputs(), "the inputs");
  const auto prediction = state_->learner.predict(inputs);
  return {prediction.begin(), prediction.end()};
}

Bits Trainable::learn(const Bits& inputs, const Bits& label) {
  check_width(inputs, this->inputs(), "the inputs");
  check_width(label, outputs(), "the label");
  const auto prediction = state_->learner.step(inputs, label);
  return {prediction.begin(), prediction.end()};
}

Netlist Trainable::step() const {
  const Netlist& f = state_->netlist;
  Scratch memory(ascent_step_bytes(f.circuit(), values().size()));
  return Netlist(f.name() + "_step", checked(ascent_step(f.circuit(), values().size(), memory)),
                 joined(f.inputs(), with_prefix("label_", outputs())),
                 joined(with_prefix("next_", parameters()), outputs()))
      .simplify_boolean();
}

Netlist Trainable::frozen() const {
  const auto connect = [this](auto& builder, std::size_t i) {
    return i < values().size() ? builder.constant(values()[i]) : builder.input(i - values().size());
  };
  return rewired(state_->netlist, {inputs().begin(), inputs().end()}, connect).simplify();
}

std::uint32_t Trainable::id() const {
  const Circuit<Z2>& circuit = state_->netlist.circuit();
  std::uint32_t checksum = 0;
  const auto add = [&checksum](std::size_t number) {
    const auto word = static_cast<std::uint32_t>(number);
    checksum = crc32({reinterpret_cast<const std::uint8_t*>(&word), sizeof word}, checksum);
  };
  add(values().size());
  add(circuit.input_count());
  add(circuit.gate_count());
  for (const Gate<Z2>& gate : circuit.gates()) {
    add(2 * static_cast<std::size_t>(gate.generator()) + gate.value());
    for (const Wire wire : gate.operands()) add(wire.index);
  }
  for (const Wire wire : circuit.outputs()) add(wire.index);
  return checksum;
}

}  // namespace polycirc::netlist
