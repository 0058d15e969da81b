#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "polycirc/diagram/diagram.hpp"
#include "polycirc/limits.hpp"
#include "polycirc/status.hpp"

// The symmetric monoidal structure of diagrams. Each function writes its result in one pass, and
// takes `diagram_bytes<G>(size)` of the arena, where `size` comes from the function before it.

namespace polycirc {
namespace detail {

/// Takes the arrays, and has `fill` write them if they are to be had.
template <Signature G, class Fill>
Result<Diagram<G>> make_diagram(const G& signature, DiagramSize size, Arena& arena, Fill fill) {
  if (size.wires() > limits::diagram_wires) return Status::past_limit;
  const DiagramArrays<G> arrays(size, arena);
  if (arena.exhausted()) return Status::out_of_memory;
  fill(arrays);
  return arrays.view(signature, size);
}

template <class T>
void concatenate(std::span<const T> first, std::span<const T> second, std::span<T> both) {
  std::copy(second.begin(), second.end(), std::copy(first.begin(), first.end(), both.begin()));
}

}  // namespace detail

[[nodiscard]] constexpr DiagramSize wiring_size(std::uint64_t wires) {
  return {.inputs = wires, .outputs = wires};
}

/// Swaps two groups of wires: A x B -> B x A.
template <Signature G>
Result<Diagram<G>> symmetry(const G& signature, std::span<const WireType> a,
                            std::span<const WireType> b, Arena& arena) {
  return detail::make_diagram(signature, wiring_size(a.size() + b.size()), arena, [&](auto& made) {
    detail::concatenate(a, b, made.input_types);
    detail::concatenate(b, a, made.output_types);
    for (std::size_t i = 0; i < made.outputs.size(); ++i) {
      made.outputs[i] = {static_cast<std::uint32_t>(i < b.size() ? a.size() + i : i - b.size())};
    }
  });
}

template <Signature G>
Result<Diagram<G>> identity(const G& signature, std::span<const WireType> types, Arena& arena) {
  return symmetry(signature, types, {}, arena);
}

template <Signature G>
[[nodiscard]] constexpr DiagramSize tensor_size(const Diagram<G>& f, const Diagram<G>& g) {
  const DiagramSize a = f.size();
  const DiagramSize b = g.size();
  return {a.inputs + b.inputs, a.boxes + b.boxes, a.sources + b.sources, a.outputs + b.outputs};
}

/// f beside g, with f's inputs and outputs first.
template <Signature G>
Result<Diagram<G>> tensor(const Diagram<G>& f, const Diagram<G>& g, Arena& arena) {
  if (f.signature() != g.signature()) return Status::invalid_argument;
  const auto f_inputs = static_cast<std::uint32_t>(f.size().inputs);
  const auto g_inputs = static_cast<std::uint32_t>(g.size().inputs);
  const auto f_wires = static_cast<std::uint32_t>(f.size().wires());
  // The wires are f's inputs, g's inputs, the rest of f's, and the rest of g's.
  const auto join = [=](std::span<const Wire> of_f, std::span<const Wire> of_g, auto both) {
    const auto rest = std::transform(of_f.begin(), of_f.end(), both.begin(), [=](Wire wire) {
      return Wire{wire.index + (wire.index < f_inputs ? 0 : g_inputs)};
    });
    std::transform(of_g.begin(), of_g.end(), rest, [=](Wire wire) {
      return Wire{wire.index + (wire.index < g_inputs ? f_inputs : f_wires)};
    });
  };
  return detail::make_diagram(f.signature(), tensor_size(f, g), arena, [&](auto& made) {
    detail::concatenate(f.input_types(), g.input_types(), made.input_types);
    detail::concatenate(f.output_types(), g.output_types(), made.output_types);
    detail::concatenate(f.boxes(), g.boxes(), made.boxes);
    join(f.sources(), g.sources(), made.sources);
    join(f.outputs(), g.outputs(), made.outputs);
  });
}

template <Signature G>
[[nodiscard]] constexpr DiagramSize compose_size(const Diagram<G>& f, const Diagram<G>& g) {
  const DiagramSize both = tensor_size(f, g);
  return {f.size().inputs, both.boxes, both.sources, g.size().outputs};
}

/// f, then g on its outputs. Boundaries of different lengths are a `size_mismatch`, and of
/// different types an `invalid_argument`.
template <Signature G>
Result<Diagram<G>> compose(const Diagram<G>& f, const Diagram<G>& g, Arena& arena) {
  const std::span<const Wire> boundary = f.outputs();
  if (boundary.size() != g.size().inputs) return Status::size_mismatch;
  std::uint32_t type_differences = 0;  // with no early exit, the loop is vectorised
  for (std::size_t i = 0; i < boundary.size(); ++i) {
    type_differences |= f.output_types()[i].id ^ g.input_types()[i].id;
  }
  if (type_differences != 0 || f.signature() != g.signature()) return Status::invalid_argument;

  const auto shift = static_cast<std::uint32_t>(f.size().sources);
  const auto moved = [boundary, shift](Wire wire) {
    return wire.index < boundary.size() ? boundary[wire.index] : Wire{wire.index + shift};
  };
  return detail::make_diagram(f.signature(), compose_size(f, g), arena, [&](auto& made) {
    std::copy(f.input_types().begin(), f.input_types().end(), made.input_types.begin());
    std::copy(g.output_types().begin(), g.output_types().end(), made.output_types.begin());
    detail::concatenate(f.boxes(), g.boxes(), made.boxes);
    const auto rest = std::copy(f.sources().begin(), f.sources().end(), made.sources.begin());
    std::transform(g.sources().begin(), g.sources().end(), rest, moved);
    std::transform(g.outputs().begin(), g.outputs().end(), made.outputs.begin(), moved);
  });
}

}  // namespace polycirc
