#pragma once

#include "deploy/gate_simulator.hpp"
#include "deploy/open_target.hpp"
#include "polycirc/signal/front_end.hpp"
#include "sim/transfers.hpp"
#include "support/channel.hpp"

// The ways to run a model's Verilog.

namespace polycirc::host {

inline sim::StreamShape stream_shape(const Pipeline& model) {
  const std::optional<Framing> framing = framing_of(model);
  return {model.step_bytes(), framing ? framing->capacity : 1, model.hop()};
}

/// The "verilator" and "systemc" targets: `design`, with no board around it.
std::unique_ptr<Target> open_core(const Model& model, const hw::Design& design,
                                  const TargetOptions& options);

// A synthesised netlist, driven through its pins.

/// A model's row-wide core, or the one that takes bytes. Both its streams stall at random.
std::unique_ptr<Target> open_stream_gates(const Model& model, Gates gates);

/// A board's top level. No request keeps it silent for longer than `quiet_clocks`.
std::unique_ptr<Channel> open_uart_gates(Gates gates, unsigned clocks_per_bit,
                                         std::uint64_t quiet_clocks);

}  // namespace polycirc::host
