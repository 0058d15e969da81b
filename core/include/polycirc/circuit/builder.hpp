#pragma once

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
      : gates_(arena.take<Gate<S>>(capacity.gates)),
        outputs_(arena.take<Wire>(capacity.outputs)),
        size_{.inputs = capacity.inputs} {}

  [[nodiscard]] constexpr Wire input(std::uint64_t index) {
    valid_ = valid_ && index < size_.inputs;
    return {static_cast<std::uint32_t>(index)};
  }

  constexpr Wire constant(Value value) { return push({Generator::constant, {}, {}, value}); }
  constexpr Wire add(Wire x, Wire y) { return push({Generator::add, known(x), known(y)}); }
  constexpr Wire multiply(Wire x, Wire y) {
    return push({Generator::multiply, known(x), known(y)});
  }
  constexpr Wire negate(Wire x) requires Ring<S> { return push({Generator::negate, known(x), x}); }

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
    for (Gate<S> gate : part.gates()) {
      if (gate.generator() != Generator::constant) {
        gate.left_ = known(moved(gate.left_));
        gate.right_ = known(moved(gate.right_));
      }
      push(gate);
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

  constexpr Wire push(Gate<S> gate) {
    const Wire driven{static_cast<std::uint32_t>(wire_count())};
    if (size_.gates < gates_.size()) gates_[static_cast<std::size_t>(size_.gates)] = gate;
    ++size_.gates;
    return driven;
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
