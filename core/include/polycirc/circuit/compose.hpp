#pragma once

#include <cstddef>

#include "polycirc/circuit/builder.hpp"

namespace polycirc {

template <Semiring S>
[[nodiscard]] constexpr CircuitSize compose_size(const Circuit<S>& f, const Circuit<S>& g) {
  return {f.input_count(), f.gate_count() + g.gate_count(), g.output_count()};
}

/// f, then g on its outputs. It takes `circuit_bytes<S>(compose_size(f, g))` of the arena.
template <Semiring S>
Result<Circuit<S>> compose(const Circuit<S>& f, const Circuit<S>& g, Arena& arena) {
  if (f.output_count() != g.input_count()) return Status::size_mismatch;
  CircuitBuilder<S> builder(compose_size(f, g), arena);
  const auto in_f = builder.append(f, [&](std::size_t i) { return builder.input(i); });
  const auto in_g = builder.append(g, [&](std::size_t i) { return in_f(f.outputs()[i]); });
  for (const Wire wire : g.outputs()) builder.output(in_g(wire));
  return builder.finish();
}

template <Semiring S>
[[nodiscard]] constexpr CircuitSize tensor_size(const Circuit<S>& f, const Circuit<S>& g) {
  return {f.input_count() + g.input_count(), f.gate_count() + g.gate_count(),
          f.output_count() + g.output_count()};
}

/// f beside g, with f's inputs and outputs first. It takes `circuit_bytes<S>(tensor_size(f, g))`.
template <Semiring S>
Result<Circuit<S>> tensor(const Circuit<S>& f, const Circuit<S>& g, Arena& arena) {
  CircuitBuilder<S> builder(tensor_size(f, g), arena);
  const auto place = [&builder](const Circuit<S>& part, std::size_t first_input) {
    const auto moved =
        builder.append(part, [&](std::size_t i) { return builder.input(first_input + i); });
    for (const Wire wire : part.outputs()) builder.output(moved(wire));
  };
  place(f, 0);
  place(g, f.input_count());
  return builder.finish();
}

}  // namespace polycirc
