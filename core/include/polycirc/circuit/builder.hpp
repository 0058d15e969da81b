#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

#include "polycirc/arena.hpp"
#include "polycirc/circuit/circuit.hpp"
#include "polycirc/limits.hpp"
#include "polycirc/status.hpp"

namespace polycirc {

struct CircuitSize {
  std::uint64_t inputs = 0;
  std::uint64_t gates = 0;
  std::uint64_t outputs = 0;
};

template <Semiring S>
[[nodiscard]] constexpr CircuitSize size_of(const Circuit<S>& f) {
  return {f.input_count(), f.gate_count(), f.output_count()};
}

/// The arena that a builder of this capacity takes.
template <Semiring S>
[[nodiscard]] std::size_t circuit_bytes(CircuitSize size) {
  Arena meter;
  const CircuitBuilder<S> builder(size, meter);
  return meter.bytes_needed();
}

/// Appends gates to the caller's memory, exactly as written: nothing is simplified, because x * x
/// and x are one function over Z2 but have different derivatives.
///
/// Mistakes are reported once, by `finish`. A builder that has run out of room keeps counting, so
/// `size()` then says what it needed.
template <Semiring S>
class CircuitBuilder {
 public:
  using Value = typename S::Value;

  constexpr CircuitBuilder(std::uint64_t inputs, std::span<Gate<S>> gates, std::span<Wire> outputs)
      : gates_(gates), outputs_(outputs), size_{.inputs = inputs} {}

  CircuitBuilder(CircuitSize capacity, Arena& arena)
      : gates_(arena.take_for_overwrite<Gate<S>>(capacity.gates)),
        outputs_(arena.take<Wire>(capacity.outputs)),
        size_{.inputs = capacity.inputs} {}

  [[nodiscard]] constexpr Wire input(std::uint64_t index) {
    valid_ = valid_ && index < size_.inputs;
    return {static_cast<std::uint32_t>(index)};
  }

  constexpr Wire constant(Value value) { return gate_on(Operation<S>::constant(value)); }
  constexpr Wire add(Wire x, Wire y) { return gate_on(Operation<S>::add(), x, y); }
  constexpr Wire multiply(Wire x, Wire y) { return gate_on(Operation<S>::multiply(), x, y); }
  constexpr Wire negate(Wire x) requires Ring<S> { return gate_on(Operation<S>::negate(), x); }
  constexpr Wire compare(Wire x, Wire y) requires Comparable<S> {
    return gate_on(Operation<S>::compare(), x, y);
  }
  constexpr Wire positive(Wire x) requires Ordered<S> {
    return gate_on(Operation<S>::positive(), x);
  }
  constexpr Wire max(Wire x, Wire y) requires Ordered<S> {
    return gate_on(Operation<S>::max(), x, y);
  }

  /// One of the generators of an `Extended` semiring.
  template <class UserGenerator, std::same_as<Wire>... Wires>
  constexpr Wire apply(Wires... operands) {
    static_assert(sizeof...(Wires) == UserGenerator::arity, "wrong number of operands");
    return gate_on(Operation<S>::template user<UserGenerator>(), operands...);
  }

  /// Any operation, with operand i on the wire `operand(i)`, which must add no gates.
  template <std::invocable<unsigned> Operand>
  constexpr Wire gate(const Operation<S>& operation, Operand operand) {
    Gate<S> made;
    made.operation_ = operation;
    for (unsigned i = 0; i < operation.arity(); ++i) made.operands_[i] = known(operand(i));

    const Wire driven{static_cast<std::uint32_t>(wire_count())};
    if (size_.gates < gates_.size()) gates_[static_cast<std::size_t>(size_.gates)] = made;
    ++size_.gates;
    return driven;
  }

  constexpr void output(Wire wire) {
    if (size_.outputs < outputs_.size()) outputs_[static_cast<std::size_t>(size_.outputs)] = wire;
    ++size_.outputs;
    known(wire);
  }

  /// Copies `part` in, with its input i on the wire `connect(i)`. Returns a function that says
  /// where each wire of `part` has gone.
  template <std::invocable<std::size_t> Connect>
  constexpr auto append(const Circuit<S>& part, Connect connect) {
    const auto moved = [connect, inputs = part.input_count(), first = wire_count()](Wire wire) {
      if (wire.index < inputs) return Wire{connect(wire.index)};
      return Wire{static_cast<std::uint32_t>(first + wire.index - inputs)};
    };
    for (const Gate<S>& original : part.gates()) {
      gate(original.operation(), [&](unsigned i) { return moved(original.operands()[i]); });
    }
    return moved;
  }

  [[nodiscard]] constexpr CircuitSize size() const { return size_; }

  constexpr Result<Circuit<S>> finish() const {
    if (wire_count() > limits::wires) return Status::past_limit;
    if (!valid_) return Status::invalid_argument;
    if (size_.gates > gates_.size() || size_.outputs > outputs_.size()) {
      return Status::out_of_memory;
    }
    return Circuit<S>(static_cast<std::size_t>(size_.inputs),
                      gates_.first(static_cast<std::size_t>(size_.gates)),
                      outputs_.first(static_cast<std::size_t>(size_.outputs)));
  }

 private:
  [[nodiscard]] constexpr std::uint64_t wire_count() const { return size_.inputs + size_.gates; }

  constexpr Wire known(Wire wire) {
    valid_ = valid_ && wire.index < wire_count();
    return wire;
  }

  template <class... Wires>
  constexpr Wire gate_on(const Operation<S>& operation, Wires... wires) {
    const std::array<Wire, Operation<S>::max_arity> operands{wires...};
    return gate(operation, [&](unsigned i) { return operands[i]; });
  }

  std::span<Gate<S>> gates_;
  std::span<Wire> outputs_;
  CircuitSize size_;
  bool valid_ = true;
};

/// The size of the circuit that `recipe` describes, found without building it.
template <Semiring S, std::invocable<CircuitBuilder<S>&> Recipe>
[[nodiscard]] constexpr CircuitSize measure_circuit(std::uint64_t inputs, const Recipe& recipe) {
  CircuitBuilder<S> meter(inputs, {}, {});
  recipe(meter);
  return meter.size();
}

/// Runs `recipe` twice, to measure and then to build, so it must do the same both times.
/// It takes `circuit_bytes<S>(measure_circuit<S>(inputs, recipe))` of the arena.
template <Semiring S, std::invocable<CircuitBuilder<S>&> Recipe>
Result<Circuit<S>> build_circuit(std::uint64_t inputs, const Recipe& recipe, Arena& arena) {
  CircuitBuilder<S> builder(measure_circuit<S>(inputs, recipe), arena);
  recipe(builder);
  return builder.finish();
}

}  // namespace polycirc
