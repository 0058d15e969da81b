#include "polycirc/netlist/trainable.hpp"

#include <algorithm>

#include "counter_learner.hpp"
#include "parameters.hpp"
#include "polycirc/bits/crc32.hpp"
#include "polycirc/learn/ascent.hpp"
#include "polycirc/learn/ascent_step.hpp"
#include "polycirc/learn/circuit_lens.hpp"
#include "polycirc/learn/losses.hpp"
#include "polycirc/netlist/vectors.hpp"
#include "support.hpp"

namespace polycirc::netlist {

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
  /// For that rule. `learner` then only predicts, from the values that this leaves.
  std::optional<CounterLearner> counters;
};

Trainable::Trainable(const Netlist& netlist, std::span<const std::string> parameter_names,
                     Rule rule)
    : state_(std::make_unique<State>(
          netlist, std::set<std::string>(parameter_names.begin(), parameter_names.end()))) {
  if (rule == Rule::counter) state_->counters.emplace(model().circuit(), values().size());
}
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
  if (state_->counters) state_->counters->start_from(values);
}

Rule Trainable::rule() const {
  return state_->counters ? Rule::counter : Rule::ascent;
}

Bits Trainable::memory() const {
  if (!state_->counters) return values();
  return unpack(state_->counters->bytes(), CounterLearner::counter_bits * values().size());
}

Buses Trainable::memory_buses() const {
  Buses buses = joined(parameters(), {});
  if (!state_->counters) return buses;
  for (Bus& bus : buses)
    bus = {"counters_of_" + bus.name, CounterLearner::counter_bits * bus.width};
  return buses;
}

Bits Trainable::predict(const Bits& inputs) {
  check_width(inputs, this->inputs(), "the inputs");
  const auto prediction = state_->learner.predict(inputs);
  return {prediction.begin(), prediction.end()};
}

Bits Trainable::learn(const Bits& inputs, const Bits& label) {
  check_width(inputs, this->inputs(), "the inputs");
  check_width(label, outputs(), "the label");
  if (state_->counters) return state_->counters->learn(inputs, label, state_->values);
  const auto prediction = state_->learner.step(inputs, label);
  return {prediction.begin(), prediction.end()};
}

Netlist Trainable::step() const {
  if (state_->counters)
    throw Error(
        "the step of counters is over the integers, so it is written as C or Verilog only.");
  const Netlist& f = state_->netlist;
  Scratch memory(ascent_step_bytes(f.circuit(), values().size()));
  return Netlist(f.name() + "_step", checked(ascent_step(f.circuit(), values().size(), memory)),
                 joined(f.inputs(), with_prefix("label_", outputs())),
                 joined(with_prefix("next_", parameters()), outputs()))
      .simplify_boolean();
}

Netlist Trainable::frozen() const {
  return with_constants(model(), parameters().size(), values());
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
  if (state_->counters) add(CounterLearner::counter_bits);
  return checksum;
}

}  // namespace polycirc::netlist
