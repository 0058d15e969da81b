#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "polycirc/circuit/builder.hpp"

namespace polycirc {
namespace detail {

/// Sets the flag of each wire on which an output depends. They come in clear.
template <Semiring S>
constexpr void mark_live(const Circuit<S>& f, std::span<bool> live) {
  for (const Wire wire : f.outputs()) live[wire.index] = true;
  for (std::size_t g = f.gate_count(); g-- > 0;) {
    if (!live[f.input_count() + g]) continue;
    for (const Wire wire : f.gates()[g].operands()) live[wire.index] = true;
  }
}

/// Adds the gates of f that matter, and its outputs, to a builder with the same inputs.
/// `make(operation, operand)` stands in for `builder.gate`. The spans have a place for each wire.
template <Semiring S, class Make>
constexpr void copy_live(const Circuit<S>& f, CircuitBuilder<S>& builder, std::span<bool> live,
                         std::span<Wire> moved, Make make) {
  std::fill_n(live.begin(), f.wire_count(), false);
  mark_live(f, live);
  for (std::size_t i = 0; i < f.input_count(); ++i) moved[i] = builder.input(i);
  for (std::size_t g = 0; g < f.gate_count(); ++g) {
    if (!live[f.input_count() + g]) continue;
    const Gate<S>& gate = f.gates()[g];
    moved[f.input_count() + g] =
        make(gate.operation(), [&](unsigned i) { return moved[gate.operands()[i].index]; });
  }
  for (const Wire wire : f.outputs()) builder.output(moved[wire.index]);
}

}  // namespace detail

/// The arena that `remove_dead_gates(f)` takes.
template <Semiring S>
[[nodiscard]] std::size_t remove_dead_gates_bytes(const Circuit<S>& f) {
  return circuit_bytes<S>(size_of(f)) + Arena::bytes_for<bool>(f.wire_count()) +
         Arena::bytes_for<Wire>(f.wire_count());
}

/// f without the gates that reach no output. Its derivatives keep their values, in any semiring.
template <Semiring S>
Result<Circuit<S>> remove_dead_gates(const Circuit<S>& f, Arena& arena) {
  CircuitBuilder<S> builder(size_of(f), arena);
  const auto live = arena.take<bool>(f.wire_count());
  const auto moved = arena.take<Wire>(f.wire_count());
  if (arena.exhausted()) return Status::out_of_memory;
  detail::copy_live(f, builder, live, moved, [&](const Operation<S>& operation, auto operand) {
    return builder.gate(operation, operand);
  });
  return builder.finish();
}

}  // namespace polycirc
