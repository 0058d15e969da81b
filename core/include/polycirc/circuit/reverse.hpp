#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "polycirc/circuit/pull_back.hpp"

namespace polycirc {
namespace detail {

/// A bound on the size of R[f]: f itself, each gate's share of the backward sweep, a sum for each
/// output, and the zero that unused inputs share.
template <Semiring S>
constexpr CircuitSize reverse_capacity(const Circuit<S>& f) {
  std::uint64_t gates = f.gate_count() + f.output_count() + 1;
  for (const Gate<S>& gate : f.gates()) gates += pull_back_gates(gate.operation(), every_operand);
  return {f.input_count() + f.output_count(), gates, f.input_count()};
}

/// A looser bound, for when only the size of f is known.
template <Semiring S>
constexpr CircuitSize reverse_capacity(CircuitSize f) {
  return {f.inputs + f.outputs, f.gates * (1 + most_pull_back_gates<S>()) + f.outputs + 1,
          f.inputs};
}

/// Adds the backward sweep of f to a builder that holds f's gates where `moved` says.
/// `changes` has a place for each wire of f. It comes in with those of the outputs, and goes out
/// with those of the inputs first.
template <Semiring S, class Moved>
constexpr void sweep_back(CircuitBuilder<S>& builder, const Circuit<S>& f, const Moved& moved,
                          std::span<WireSum> changes) {
  for (std::size_t g = f.gate_count(); g-- > 0;) {
    const WireSum change = changes[f.input_count() + g];
    if (change.empty()) continue;
    // R[copy] is a sum: the changes from all the readers of a wire add up.
    pull_back(builder, placed(f, g, moved), change.wire(), every_operand,
              [&](unsigned i, Wire share) {
                changes[f.gates()[g].operands()[i].index].add(builder, share);
              });
  }
}

}  // namespace detail

/// The arena that `reverse(f)` takes.
template <Semiring S>
[[nodiscard]] std::size_t reverse_bytes(const Circuit<S>& f) {
  return circuit_bytes<S>(detail::reverse_capacity(f)) +
         Arena::bytes_for<detail::WireSum>(f.wire_count());
}

/// The reverse derivative R[f]. For f: A -> B it is a circuit A x B -> A, from a point and a change
/// of the outputs to a change of the inputs.
///
/// One forward pass is shared by one backward sweep, so it has at most four gates for each of f's,
/// one for each output, and one more. `max` and users' generators cost more than four.
template <Semiring S>
Result<Circuit<S>> reverse(const Circuit<S>& f, Arena& arena) {
  CircuitBuilder<S> builder(detail::reverse_capacity(f), arena);
  const auto changes = arena.take<detail::WireSum>(f.wire_count());
  if (arena.exhausted()) return Status::out_of_memory;

  const auto moved = builder.append(f, [&](std::size_t i) { return builder.input(i); });
  for (std::size_t i = 0; i < f.output_count(); ++i) {
    changes[f.outputs()[i].index].add(builder, builder.input(f.input_count() + i));
  }
  detail::sweep_back(builder, f, moved, changes);

  detail::WireSum zero;  // R[discard]
  for (const detail::WireSum& change : changes.first(f.input_count())) change.output(builder, zero);
  return builder.finish();
}

}  // namespace polycirc
