#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

#include "polycirc/circuit/circuit.hpp"
#include "polycirc/status.hpp"

namespace polycirc {
namespace detail {

template <Semiring S>
constexpr Status check_sizes(const Circuit<S>& circuit, std::size_t values_per_wire,
                             std::size_t inputs, std::size_t outputs, std::size_t wires) {
  if (inputs != circuit.input_count() * values_per_wire ||
      outputs != circuit.output_count() * values_per_wire) {
    return Status::size_mismatch;
  }
  return wires / values_per_wire < circuit.wire_count() ? Status::out_of_memory : Status::ok;
}

/// Runs the gates from `first` up to `end`. `wires` holds the values of all before them.
template <Semiring S>
constexpr void run_gates(const Circuit<S>& circuit, std::size_t first, std::size_t end,
                         std::span<typename S::Value> wires) {
  auto next = wires.subspan(circuit.input_count() + first).begin();
  for (const Gate<S>& gate : circuit.gates().subspan(first, end - first)) {
    *next++ = gate.operation().apply([&](unsigned i) { return wires[gate.operands()[i].index]; });
  }
}

/// Every gate over Z2 is c0 + c1 * x + c2 * y + c3 * x * y. These are c0 ... c3 of each generator,
/// as masks, so that running a gate needs no branch to mispredict.
template <std::unsigned_integral Lanes>
inline constexpr auto z2_coefficients = [] {
  using Z = Operation<Z2>;
  std::array<std::array<Lanes, 4>, static_cast<std::size_t>(Generator::user)> masks{};
  for (const Z z : {Z::add(), Z::multiply(), Z::negate(), Z::compare(), Z::positive(), Z::max()}) {
    const auto at = [z](Z2::Value x, Z2::Value y) {
      return static_cast<Lanes>(Lanes{0} - z.apply([=](unsigned i) { return i == 0 ? x : y; }));
    };
    masks[static_cast<std::size_t>(z.generator())] = {
        at(0, 0), static_cast<Lanes>(at(0, 0) ^ at(1, 0)), static_cast<Lanes>(at(0, 0) ^ at(0, 1)),
        static_cast<Lanes>(at(0, 0) ^ at(1, 0) ^ at(0, 1) ^ at(1, 1))};
  }
  return masks;
}();

}  // namespace detail

/// `wires` is scratch for `circuit.wire_count()` values.
template <Semiring S>
constexpr Status evaluate(const Circuit<S>& circuit, std::span<const typename S::Value> inputs,
                          std::span<typename S::Value> outputs,
                          std::span<typename S::Value> wires) {
  const Status status =
      detail::check_sizes(circuit, 1, inputs.size(), outputs.size(), wires.size());
  if (status != Status::ok) return status;

  std::copy(inputs.begin(), inputs.end(), wires.begin());
  detail::run_gates(circuit, 0, circuit.gate_count(), wires);
  for (std::size_t i = 0; i < outputs.size(); ++i) outputs[i] = wires[circuit.outputs()[i].index];
  return Status::ok;
}

/// Evaluates one row in each bit of `Lanes`: bit r of inputs[i] is input i of row r.
///
/// With more `Words`, each input, output and wire is that many consecutive words, and the compiler
/// can use vector instructions.
template <std::unsigned_integral Lanes, std::size_t Words = 1>
constexpr Status evaluate_sliced(const Circuit<Z2>& circuit, std::span<const Lanes> inputs,
                                 std::span<Lanes> outputs, std::span<Lanes> wires) {
  const Status status =
      detail::check_sizes(circuit, Words, inputs.size(), outputs.size(), wires.size());
  if (status != Status::ok) return status;

  auto next = std::copy(inputs.begin(), inputs.end(), wires.begin());
  if (inputs.empty() && circuit.gate_count() > 0) std::fill_n(next, Words, Lanes{0});
  for (const Gate<Z2>& gate : circuit.gates()) {
    const auto [c0, c1, c2, c3] =
        detail::z2_coefficients<Lanes>[static_cast<std::size_t>(gate.generator())];
    const auto constant = static_cast<Lanes>(c0 ^ (Lanes{0} - gate.value()));
    const Lanes* const x = &wires[gate.left().index * Words];
    const Lanes* const y = &wires[gate.right().index * Words];
    std::array<Lanes, Words> result{};
    for (std::size_t w = 0; w < Words; ++w) {
      result[w] = static_cast<Lanes>(constant ^ (c2 & y[w]) ^ (x[w] & (c1 ^ (c3 & y[w]))));
    }
    for (const Lanes word : result) *next++ = word;
  }
  for (std::size_t i = 0; i < circuit.output_count(); ++i) {
    std::copy_n(&wires[circuit.outputs()[i].index * Words], Words, &outputs[i * Words]);
  }
  return Status::ok;
}

}  // namespace polycirc
