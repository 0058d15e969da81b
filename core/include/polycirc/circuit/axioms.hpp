#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "polycirc/circuit/evaluate.hpp"
#include "polycirc/circuit/reverse.hpp"
#include "polycirc/require.hpp"

namespace polycirc {

/// The axioms that a generator's reverse derivative has to keep. If each generator does, so does
/// every circuit (Wilson's thesis, Theorem 3.15). ARD.1 holds by the way R is built.
enum class Axiom : std::uint8_t {
  /// ARD.2: R[f](x, a + b) = R[f](x, a) + R[f](x, b), and R[f](x, 0) = 0.
  additive,
  /// ARD.3: the derivative of R[f] by its change is R[f].
  linear,
  /// ARD.4: mixed partial derivatives commute.
  symmetric,
};

namespace detail {

/// Tests the axioms at one point after another. It pairs each side of ARD.3 and ARD.4 with a
/// vector, which turns D into R, so that it never needs more than R[R[f]].
template <Comparable S>
class AxiomChecker {
 public:
  using Value = typename S::Value;
  using Values = std::span<const Value>;

  AxiomChecker(const Circuit<S>& f, Arena& arena)
      : inputs_(f.input_count()), outputs_(f.output_count()) {
    const CircuitSize second = reverse_capacity<S>(reverse_capacity(f));
    samples_ = arena.take<Value>(3 * (inputs_ + outputs_));
    arguments_ = arena.take<Value>(second.inputs);
    results_ = arena.take<Value>(second.outputs);
    wires_ = arena.take<Value>(second.inputs + second.gates);
  }

  template <class Sample, class Same>
  std::optional<Axiom> trial(const Circuit<S>& first, const Circuit<S>& second, Sample& sample,
                             Same& same) {
    for (Value& value : samples_) value = sample();
    const auto of_a = [&](std::size_t i) { return samples_.subspan(i * inputs_, inputs_); };
    const auto of_b = [&](std::size_t i) {
      return samples_.subspan(3 * inputs_ + i * outputs_, outputs_);
    };
    const Values x = of_a(0), v = of_a(1), w = of_a(2), a = of_b(0), b = of_b(1);
    const std::span<Value> change = of_b(2);

    const Value v_ra = dot(v, run(first, {x, a}));
    const Value v_rb = dot(v, run(first, {x, b}));
    std::fill(change.begin(), change.end(), S::zero());
    if (!same(dot(v, run(first, {x, change})), S::zero())) return Axiom::additive;
    for (std::size_t i = 0; i < outputs_; ++i) change[i] = S::add(a[i], b[i]);
    if (!same(dot(v, run(first, {x, change})), S::add(v_ra, v_rb))) return Axiom::additive;

    const Values along_v = run(second, {x, a, v});
    if (!same(dot(b, along_v.subspan(inputs_)), v_rb)) return Axiom::linear;
    const Value w_hv = dot(w, along_v);
    if (!same(w_hv, dot(v, run(second, {x, a, w})))) return Axiom::symmetric;
    return std::nullopt;
  }

 private:
  /// Over the length of x.
  static Value dot(Values x, Values y) {
    Value sum = S::zero();
    for (std::size_t i = 0; i < x.size(); ++i) sum = S::add(sum, S::multiply(x[i], y[i]));
    return sum;
  }

  Values run(const Circuit<S>& circuit, std::initializer_list<Values> parts) {
    auto next = arguments_.begin();
    for (const Values part : parts) next = std::copy(part.begin(), part.end(), next);
    const std::span<Value> results = results_.first(circuit.output_count());
    require(evaluate(circuit, arguments_.first(circuit.input_count()), results, wires_) ==
            Status::ok);
    return results;
  }

  std::size_t inputs_;
  std::size_t outputs_;
  std::span<Value> samples_;
  std::span<Value> arguments_;
  std::span<Value> results_;
  std::span<Value> wires_;
};

}  // namespace detail

/// The arena that `broken_axiom(f, ...)` takes.
template <Comparable S>
[[nodiscard]] std::size_t axiom_check_bytes(const Circuit<S>& f) {
  Arena meter;
  const detail::AxiomChecker<S> checker(f, meter);
  const CircuitSize first = detail::reverse_capacity(f);
  return meter.bytes_needed() + reverse_bytes(f) +
         circuit_bytes<S>(detail::reverse_capacity<S>(first)) +
         Arena::bytes_for<detail::WireSum>(first.inputs + first.gates);
}

/// The first axiom that R[f] is seen to break, at `trials` points whose values come from
/// `sample()`. To check a generator, let f be that one gate. For an approximate semiring, give a
/// tolerant `same`.
///
/// The axioms do not tie R to the forward map: a straight-through derivative is lawful.
template <Comparable S, std::invocable Sample, class Same = std::equal_to<>>
Result<std::optional<Axiom>> broken_axiom(const Circuit<S>& f, unsigned trials, Sample sample,
                                          Arena& arena, Same same = {}) {
  detail::AxiomChecker<S> checker(f, arena);
  const Result<Circuit<S>> first = reverse(f, arena);
  if (!first) return first.status();
  const Result<Circuit<S>> second = reverse(*first, arena);
  if (!second) return second.status();

  std::optional<Axiom> broken;
  for (; trials > 0 && !broken; --trials) broken = checker.trial(*first, *second, sample, same);
  return broken;
}

}  // namespace polycirc
