#pragma once

#include <concepts>
#include <cstddef>
#include <span>

#include "polycirc/circuit/circuit.hpp"
#include "polycirc/status.hpp"

namespace polycirc {
namespace detail {

/// Z2 in every bit of a word.
template <std::unsigned_integral Lanes>
struct SlicedZ2 {
  using Value = Lanes;
  static constexpr Value zero() { return 0; }
  static constexpr Value one() { return static_cast<Value>(~Value{0}); }
  static constexpr Value add(Value x, Value y) { return x ^ y; }
  static constexpr Value multiply(Value x, Value y) { return x & y; }
  static constexpr Value negate(Value x) { return x; }
};

/// Runs a circuit over S in the semiring `In`, into which `lift` maps its constants.
template <Semiring In, Semiring S, class Lift, class Value = typename In::Value>
constexpr Status interpret(const Circuit<S>& circuit, std::span<const Value> inputs,
                           std::span<Value> outputs, std::span<Value> wires, Lift lift) {
  if (inputs.size() != circuit.input_count() || outputs.size() != circuit.output_count()) {
    return Status::size_mismatch;
  }
  if (wires.size() < circuit.wire_count()) return Status::out_of_memory;

  std::size_t next = 0;
  for (const Value& input : inputs) wires[next++] = input;
  for (const Gate<S>& gate : circuit.gates()) {
    const Value& left = wires[gate.left().index];
    const Value& right = wires[gate.right().index];
    switch (gate.generator()) {
      case Generator::constant: wires[next] = lift(gate.value()); break;
      case Generator::add: wires[next] = In::add(left, right); break;
      case Generator::multiply: wires[next] = In::multiply(left, right); break;
      case Generator::negate:
        if constexpr (Ring<In>) wires[next] = In::negate(left);
        break;
    }
    ++next;
  }
  for (std::size_t i = 0; i < outputs.size(); ++i) outputs[i] = wires[circuit.outputs()[i].index];
  return Status::ok;
}

}  // namespace detail

/// `wires` is scratch for `circuit.wire_count()` values.
template <Semiring S>
constexpr Status evaluate(const Circuit<S>& circuit, std::span<const typename S::Value> inputs,
                          std::span<typename S::Value> outputs,
                          std::span<typename S::Value> wires) {
  return detail::interpret<S>(circuit, inputs, outputs, wires, [](auto value) { return value; });
}

/// Evaluates one row in each bit of `Lanes`: bit r of inputs[i] is input i of row r.
template <std::unsigned_integral Lanes>
constexpr Status evaluate_sliced(const Circuit<Z2>& circuit, std::span<const Lanes> inputs,
                                 std::span<Lanes> outputs, std::span<Lanes> wires) {
  using Sliced = detail::SlicedZ2<Lanes>;
  return detail::interpret<Sliced>(circuit, inputs, outputs, wires, [](Z2::Value value) {
    return value == Z2::zero() ? Sliced::zero() : Sliced::one();
  });
}

}  // namespace polycirc
