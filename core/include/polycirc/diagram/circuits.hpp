#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "polycirc/circuit/builder.hpp"
#include "polycirc/diagram/builder.hpp"

// Polynomial circuits as diagrams, where `copy` and `discard` are boxes like any other.

namespace polycirc {

/// The one type of wire in a circuit.
inline constexpr WireType scalar{0};

template <Semiring S>
struct CircuitSignature {
  enum class Kind : std::uint8_t { gate, copy, discard };

  struct Box {
    /// Of a gate.
    Operation<S> operation;
    Kind kind = Kind::gate;
    friend constexpr bool operator==(const Box&, const Box&) = default;
  };

  static constexpr Box copy() { return {{}, Kind::copy}; }
  static constexpr Box discard() { return {{}, Kind::discard}; }

  static constexpr std::uint32_t source_count(const Box& box) {
    return box.kind == Kind::gate ? box.operation.arity() : 1;
  }
  static constexpr std::uint32_t target_count(const Box& box) {
    return box.kind == Kind::gate ? 1 : box.kind == Kind::copy ? 2 : 0;
  }
  static constexpr WireType source_type(const Box& /*box*/, std::uint32_t /*port*/) {
    return scalar;
  }
  static constexpr WireType target_type(const Box& /*box*/, std::uint32_t /*port*/) {
    return scalar;
  }

  friend constexpr bool operator==(CircuitSignature, CircuitSignature) = default;
};

template <Semiring S>
using CircuitDiagram = Diagram<CircuitSignature<S>>;

namespace detail {

/// A wire of a circuit, while its diagram is made.
struct SharedWire {
  Wire free_end;
  std::uint32_t readers_left = 0;
};

template <Semiring S>
constexpr DiagramSize diagram_capacity(const Circuit<S>& f) {
  std::uint64_t operands = 0;
  for (const Gate<S>& gate : f.gates()) operands += gate.operands().size();
  // A wire with k readers takes k - 1 copies, and one with none a discard.
  const std::uint64_t copies_and_discards = operands + f.output_count() + f.wire_count();
  return {f.input_count(), f.gate_count() + copies_and_discards, operands + copies_and_discards,
          f.output_count()};
}

template <Semiring S>
constexpr CircuitSize circuit_capacity(const CircuitDiagram<S>& diagram) {
  CircuitSize size{.inputs = diagram.size().inputs, .outputs = diagram.size().outputs};
  for (const auto& box : diagram.boxes()) {
    if (box.kind == CircuitSignature<S>::Kind::gate) ++size.gates;
  }
  return size;
}

}  // namespace detail

/// The arena that `to_diagram(f)` takes.
template <Semiring S>
[[nodiscard]] std::size_t to_diagram_bytes(const Circuit<S>& f) {
  return DiagramBuilder<CircuitSignature<S>>::bytes_needed(detail::diagram_capacity(f)) +
         Arena::bytes_for<detail::SharedWire>(f.wire_count());
}

template <Semiring S>
Result<CircuitDiagram<S>> to_diagram(const Circuit<S>& f, Arena& arena) {
  using G = CircuitSignature<S>;
  DiagramBuilder<G> builder({}, detail::diagram_capacity(f), arena);
  const auto wires = arena.take<detail::SharedWire>(f.wire_count());
  if (arena.exhausted()) return Status::out_of_memory;
  for (const Gate<S>& gate : f.gates()) {
    for (const Wire wire : gate.operands()) ++wires[wire.index].readers_left;
  }
  for (const Wire wire : f.outputs()) ++wires[wire.index].readers_left;

  const auto discard_if_unread = [&](const detail::SharedWire& wire) {
    if (wire.readers_left == 0) builder.add(G::discard(), {wire.free_end});
  };
  const auto read = [&](Wire original) {
    detail::SharedWire& wire = wires[original.index];
    if (--wire.readers_left == 0) return wire.free_end;
    const Targets copies = builder.add(G::copy(), {wire.free_end});
    wire.free_end = copies[1];
    return copies[0];
  };

  const auto inputs = wires.first(f.input_count());
  for (detail::SharedWire& wire : inputs) wire.free_end = builder.input(scalar);
  for (const detail::SharedWire& wire : inputs) discard_if_unread(wire);
  for (std::size_t g = 0; g < f.gate_count(); ++g) {
    const Gate<S>& gate = f.gates()[g];
    std::array<Wire, Operation<S>::max_arity> sources{};
    for (std::size_t i = 0; i < gate.operands().size(); ++i) sources[i] = read(gate.operands()[i]);
    detail::SharedWire& result = wires[f.input_count() + g];
    result.free_end =
        builder.add({gate.operation()}, [&](std::uint32_t i) { return sources[i]; })[0];
    discard_if_unread(result);
  }
  for (const Wire wire : f.outputs()) builder.output(read(wire));
  return builder.finish();
}

/// The arena that `to_circuit(diagram)` takes.
template <Semiring S>
[[nodiscard]] std::size_t to_circuit_bytes(const CircuitDiagram<S>& diagram) {
  return circuit_bytes<S>(detail::circuit_capacity(diagram)) +
         Arena::bytes_for<Wire>(diagram.size().wires());
}

/// The gates keep their order, so it undoes `to_diagram` exactly.
template <Semiring S>
Result<Circuit<S>> to_circuit(const CircuitDiagram<S>& diagram, Arena& arena) {
  CircuitBuilder<S> builder(detail::circuit_capacity(diagram), arena);
  const auto moved = arena.take<Wire>(diagram.size().wires());
  if (arena.exhausted()) return Status::out_of_memory;

  for (std::size_t i = 0; i < diagram.size().inputs; ++i) moved[i] = builder.input(i);
  diagram.for_each_box([&](const auto& box, std::span<const Wire> sources, Targets targets) {
    const auto operand = [&](unsigned i) { return moved[sources[i].index]; };
    const bool is_gate = box.kind == CircuitSignature<S>::Kind::gate;
    const Wire result = is_gate ? builder.gate(box.operation, operand) : operand(0);
    for (std::uint32_t port = 0; port < targets.count; ++port) moved[targets[port].index] = result;
  });
  for (const Wire wire : diagram.outputs()) builder.output(moved[wire.index]);
  return builder.finish();
}

}  // namespace polycirc
