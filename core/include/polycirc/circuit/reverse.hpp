#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "polycirc/circuit/builder.hpp"

namespace polycirc {
namespace detail {

/// A bound on the size of R[f]. Each gate is copied; a product then costs two more products and
/// two sums. Each output may cost a sum, and unused inputs share one zero.
template <Semiring S>
constexpr CircuitSize reverse_capacity(const Circuit<S>& f) {
  std::uint64_t gates = f.gate_count() + f.output_count() + 1;
  for (const Gate<S>& gate : f.gates()) {
    if (gate.generator() == Generator::multiply) gates += 2;
    if (gate.generator() != Generator::constant) gates += 2;
  }
  return {f.input_count() + f.output_count(), gates, f.input_count()};
}

}  // namespace detail

/// The arena that `reverse(f)` takes.
template <Semiring S>
[[nodiscard]] std::size_t reverse_bytes(const Circuit<S>& f) {
  return circuit_bytes<S>(detail::reverse_capacity(f)) +
         Arena::bytes_for<std::optional<Wire>>(f.wire_count());
}

/// The reverse derivative R[f]. For f: A -> B it is a circuit A x B -> A, from a point and a change
/// of the outputs to a change of the inputs.
///
/// One forward pass is shared by one backward sweep, so it has at most five gates for each of f's,
/// one for each output, and one more.
template <Semiring S>
Result<Circuit<S>> reverse(const Circuit<S>& f, Arena& arena) {
  CircuitBuilder<S> builder(detail::reverse_capacity(f), arena);
  const auto changes = arena.take<std::optional<Wire>>(f.wire_count());
  if (arena.exhausted()) return Status::out_of_memory;

  // R[copy] is a sum: the changes from all the readers of a wire add up.
  const auto send = [&](Wire to, Wire change) {
    std::optional<Wire>& total = changes[to.index];
    total = total ? builder.add(*total, change) : change;
  };
  const auto forward = builder.append(f, [&](std::size_t i) { return builder.input(i); });
  for (std::size_t i = 0; i < f.output_count(); ++i) {
    send(f.outputs()[i], builder.input(f.input_count() + i));
  }

  for (std::size_t g = f.gate_count(); g-- > 0;) {
    const Gate<S>& gate = f.gates()[g];
    const std::optional<Wire> change = changes[f.input_count() + g];
    if (!change) continue;
    switch (gate.generator()) {
      case Generator::constant: break;
      case Generator::add:
        send(gate.left(), *change);
        send(gate.right(), *change);
        break;
      case Generator::multiply:
        send(gate.left(), builder.multiply(forward(gate.right()), *change));
        send(gate.right(), builder.multiply(forward(gate.left()), *change));
        break;
      case Generator::negate:
        if constexpr (Ring<S>) send(gate.left(), builder.negate(*change));
        break;
    }
  }

  std::optional<Wire> zero;  // R[discard]
  for (const std::optional<Wire>& change : changes.first(f.input_count())) {
    if (!change && !zero) zero = builder.constant(S::zero());
    builder.output(change ? *change : *zero);
  }
  return builder.finish();
}

}  // namespace polycirc
