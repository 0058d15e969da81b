#include "polycirc/netlist/clocked.hpp"

#include <algorithm>

#include "parameters.hpp"
#include "sliced_traces.hpp"
#include "support.hpp"

namespace polycirc::netlist {

Clocked::Clocked(Netlist combinational) : step_(std::move(combinational)) {}

Clocked::Clocked(Netlist step, Bits initial_state, std::string clock, bool on_falling_edge,
                 std::vector<AsynchronousReset> resets)
    : step_(std::move(step)),
      initial_state_(std::move(initial_state)),
      clock_(std::move(clock)),
      on_falling_edge_(on_falling_edge),
      resets_(std::move(resets)) {
  if (!has_state()) return;
  if (step_.inputs().empty() || step_.outputs().size() < 2 || clock_.empty())
    throw Error("a circuit with a state needs a clock, a bus for it on each side, and an output.");
  for (const Buses* const side : {&step_.inputs(), &step_.outputs()})
    check_width(initial_state_, std::span(*side).last(1), "the initial state");
}

std::span<const Bus> Clocked::inputs() const {
  return std::span(step_.inputs()).first(step_.inputs().size() - (has_state() ? 1 : 0));
}

std::span<const Bus> Clocked::outputs() const {
  return std::span(step_.outputs()).first(step_.outputs().size() - (has_state() ? 1 : 0));
}

Buses Clocked::inputs_named(std::span<const std::string> parameters) const {
  for (const std::string& name : parameters) {
    if (std::ranges::find(inputs(), name, &Bus::name) != inputs().end()) continue;
    throw Error(fmt::format("the parameter {} is not an input. Name whole buses from: {}",
                            in_quotes(name), format_buses(inputs(), buses_in_a_message)));
  }
  Buses named;
  std::ranges::copy_if(inputs(), std::back_inserter(named), [&](const Bus& bus) {
    return std::ranges::find(parameters, bus.name) != parameters.end();
  });
  return named;
}

Buses Clocked::inputs_but(std::span<const std::string> parameters) const {
  const Buses named = inputs_named(parameters);
  Buses rest = joined(inputs(), {});
  std::erase_if(rest, [&](const Bus& bus) { return std::ranges::find(named, bus) != named.end(); });
  return rest;
}

Clocked Clocked::with_step(Netlist step) const {
  return {std::move(step), initial_state_, clock_, on_falling_edge_, resets_};
}

std::vector<Bits> Clocked::evaluate(const Traces& traces) const {
  for (const Bits& row : traces.rows.inputs) check_width(row, inputs(), "a row of inputs");
  std::vector<Bits> results(traces.rows.inputs.size(), Bits(total_width(outputs())));
  SlicedTraces({{traces.rows.inputs, {}}, traces.starts}, has_state())
      .run(*this, {}, [&](const SlicedTraces::Clock& clock, std::span<const Word> out) {
        for (std::size_t lane = 0; lane < clock.rows.size(); ++lane) {
          for (std::size_t i = 0; i < out.size(); ++i)
            results[clock.rows[lane]][i] = static_cast<Z2::Value>((out[i] >> lane) & 1U);
        }
      });
  return results;
}

Clocked Clocked::frozen(std::span<const std::string> parameters, const Bits& values) const {
  const std::set<std::string> names(parameters.begin(), parameters.end());
  return with_step(with_constants(with_parameters_first(*this, names), names.size(), values));
}

Netlist Clocked::unroll(std::size_t clocks, std::span<const std::string> shared) const {
  const std::set<std::string> names(shared.begin(), shared.end());
  const Clocked model = names.empty() ? *this : with_step(with_parameters_first(*this, names));
  const Circuit<Z2>& step = model.step().circuit();
  if (clocks == 0) throw Error("a circuit is unrolled for one clock or more.");
  if (clocks > limits::wires / step.wire_count()) refuse(Status::past_limit);

  const std::span<const Bus> own = model.inputs().subspan(names.size());
  Buses all_inputs = joined(model.inputs().first(names.size()), {});
  Buses all_outputs;
  const std::size_t shared_bits = total_width(all_inputs);
  for (std::size_t t = 0; t < clocks; ++t) {
    for (const auto& [buses, all] : {std::pair{own, &all_inputs}, {outputs(), &all_outputs}}) {
      for (const Bus& bus : buses) all->emplace_back(bus).name += fmt::format("_t{}", t);
    }
  }
  const auto recipe = [&](CircuitBuilder<Z2>& builder) {
    std::vector<Wire> state;
    state.reserve(initial_state_.size());
    for (const Z2::Value bit : initial_state_) state.push_back(builder.constant(bit));
    const std::size_t first_state = total_width(model.inputs());
    for (std::size_t t = 0; t < clocks; ++t) {
      const std::vector<Wire> before = state;
      const auto moved = builder.append(step, [&](std::size_t i) {
        if (i >= first_state) return before[i - first_state];
        return builder.input(i < shared_bits ? i : i + t * (first_state - shared_bits));
      });
      for (const Wire wire : step.outputs().first(total_width(outputs())))
        builder.output(moved(wire));
      std::ranges::transform(step.outputs().last(state.size()), state.begin(), moved);
    }
  };
  return build_netlist(step_.name() + "_unrolled", all_inputs, all_outputs, recipe).simplify();
}

}  // namespace polycirc::netlist
