#pragma once

#include <cstddef>

#include "polycirc/circuit/blocks.hpp"
#include "polycirc/circuit/reverse.hpp"

namespace polycirc {
namespace detail {

template <Ring S>
constexpr CircuitSize ascent_step_capacity(const Circuit<S>& f, std::size_t parameter_count) {
  const CircuitSize derivative = reverse_capacity(f);
  return {derivative.inputs, derivative.gates + 2 * f.output_count() + parameter_count,
          f.output_count() + parameter_count};
}

}  // namespace detail

/// The arena that `ascent_step(f, parameter_count)` takes.
template <Ring S>
[[nodiscard]] std::size_t ascent_step_bytes(const Circuit<S>& f, std::size_t parameter_count) {
  return circuit_bytes<S>(detail::ascent_step_capacity(f, parameter_count)) +
         Arena::bytes_for<detail::WireSum>(f.wire_count());
}

/// One step of reverse derivative ascent as a circuit, for f whose first inputs are parameters:
///
///     (p, x, y) -> (p + R[f]_P(p, x, y - f(p, x)), f(p, x))
///
/// The prediction and the derivative share one copy of f.
template <Ring S>
Result<Circuit<S>> ascent_step(const Circuit<S>& f, std::size_t parameter_count, Arena& arena) {
  if (parameter_count > f.input_count()) return Status::size_mismatch;
  CircuitBuilder<S> builder(detail::ascent_step_capacity(f, parameter_count), arena);
  const auto changes = arena.take<detail::WireSum>(f.wire_count());
  if (arena.exhausted()) return Status::out_of_memory;

  const auto moved = builder.append(f, [&](std::size_t i) { return builder.input(i); });
  for (std::size_t i = 0; i < f.output_count(); ++i) {
    const Wire label = builder.input(f.input_count() + i);
    changes[f.outputs()[i].index].add(builder, subtract(builder, label, moved(f.outputs()[i])));
  }
  detail::sweep_back(builder, f, moved, changes);

  for (std::size_t i = 0; i < parameter_count; ++i) {
    changes[i].add(builder, builder.input(i));
    builder.output(changes[i].wire());
  }
  for (const Wire wire : f.outputs()) builder.output(moved(wire));
  return builder.finish();
}

}  // namespace polycirc
