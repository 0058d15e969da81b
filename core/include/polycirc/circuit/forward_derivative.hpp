#pragma once

#include <cstddef>
#include <cstdint>

#include "polycirc/circuit/pull_back.hpp"

namespace polycirc {
namespace detail {

template <Semiring S>
constexpr CircuitSize forward_derivative_capacity(const Circuit<S>& f) {
  std::uint64_t gates = f.gate_count() + 1;
  for (const Gate<S>& gate : f.gates()) {
    for (unsigned i = 0; i < gate.operands().size(); ++i) {
      gates += pull_back_gates(gate.operation(), i);
    }
  }
  return {std::uint64_t{2} * f.input_count(), gates, f.output_count()};
}

}  // namespace detail

/// The arena that `forward_derivative(f)` takes.
template <Semiring S>
[[nodiscard]] std::size_t forward_derivative_bytes(const Circuit<S>& f) {
  return circuit_bytes<S>(detail::forward_derivative_capacity(f)) +
         Arena::bytes_for<detail::WireSum>(f.wire_count());
}

/// The forward derivative D[f]. For f: A -> B it is a circuit A x A -> B, from a point and a change
/// of the inputs to the change of the outputs.
///
/// It equals the B part of R[R[f]]((x, 0), v), but is built in one pass.
/// A gate has one output and products commute, so what R gives operand i of a change v is also
/// what a change v of that operand gives the output.
template <Semiring S>
Result<Circuit<S>> forward_derivative(const Circuit<S>& f, Arena& arena) {
  CircuitBuilder<S> builder(detail::forward_derivative_capacity(f), arena);
  const auto changes = arena.take<detail::WireSum>(f.wire_count());
  if (arena.exhausted()) return Status::out_of_memory;

  const auto moved = builder.append(f, [&](std::size_t i) { return builder.input(i); });
  for (std::size_t i = 0; i < f.input_count(); ++i) {
    changes[i].add(builder, builder.input(f.input_count() + i));
  }
  for (std::size_t g = 0; g < f.gate_count(); ++g) {
    const std::span<const Wire> operands = f.gates()[g].operands();
    for (unsigned i = 0; i < operands.size(); ++i) {
      const detail::WireSum change = changes[operands[i].index];
      if (change.empty()) continue;
      detail::pull_back(
          builder, detail::placed(f, g, moved), change.wire(), i,
          [&](unsigned, Wire share) { changes[f.input_count() + g].add(builder, share); });
    }
  }

  detail::WireSum zero;
  for (const Wire wire : f.outputs()) changes[wire.index].output(builder, zero);
  return builder.finish();
}

}  // namespace polycirc
