#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>

#include "polycirc/circuit/dead_gates.hpp"

namespace polycirc {
namespace detail {

/// Rebuilds a circuit a gate at a time. Each gate becomes an earlier wire, or one gate that is
/// like no other so far.
template <Comparable S>
class Simplifier {
 public:
  Simplifier(const Circuit<S>& f, bool boolean, Arena& arena)
      : f_(f),
        boolean_(boolean),
        gates_(arena.take_for_overwrite<Gate<S>>(f.gate_count())),
        builder_(f.input_count(), gates_, arena.take<Wire>(f.output_count())),
        slots_(arena.take<std::uint32_t>(std::bit_ceil(std::uint64_t{2} * f.gate_count()))),
        live_(arena.take<bool>(f.wire_count())),
        moved_(arena.take<Wire>(f.wire_count())) {}

  Result<Circuit<S>> run(Arena& arena) {
    if (arena.exhausted()) return Status::out_of_memory;
    copy_live(f_, builder_, live_, moved_, [this](const Operation<S>& operation, auto operand) {
      Operands x{};
      for (unsigned i = 0; i < operation.arity(); ++i) x[i] = operand(i);
      return rewrite(operation, x);
    });
    // Folding leaves gates with no reader.
    const Result<Circuit<S>> folded = builder_.finish();
    return folded ? remove_dead_gates(*folded, arena) : folded;
  }

 private:
  using Value = typename S::Value;
  using Operands = std::array<Wire, Operation<S>::max_arity>;

  Wire rewrite(const Operation<S>& operation, Operands x) {
    if (std::all_of(x.begin(), x.begin() + operation.arity(),
                    [this](Wire wire) { return driver(wire, Generator::constant) != nullptr; })) {
      return constant(operation.apply(
          [&](unsigned i) { return gates_[x[i].index - f_.input_count()].value(); }));
    }
    const Generator generator = operation.generator();
    const bool commutes = generator == Generator::add || generator == Generator::multiply ||
                          generator == Generator::compare;
    if (commutes && x[1].index < x[0].index) std::swap(x[0], x[1]);

    for (unsigned first = 0; first < (commutes ? 2U : 1U); ++first) {
      std::optional<Wire> known = by_semiring_laws(generator, x[first], x[1 - first]);
      if (!known && boolean_) known = by_boolean_laws(generator, x[first], x[1 - first]);
      if (known) return *known;
    }
    return shared(operation, x);
  }

  /// Equations between polynomials, which R respects.
  std::optional<Wire> by_semiring_laws(Generator generator, Wire x, Wire y) {
    const bool doubles_cancel = S::add(S::one(), S::one()) == S::zero();
    const Gate<S>* const negation = driver(x, Generator::negate);
    if (generator == Generator::add) {
      if (is(y, S::zero())) return x;
      if (negation != nullptr && negation->left() == y) return constant(S::zero());
      if (doubles_cancel && x == y) return constant(S::zero());
      if (doubles_cancel) return other_operand(x, Generator::add, y);
    } else if (generator == Generator::multiply) {
      if (is(y, S::zero())) return y;
      if (is(y, S::one())) return x;
    } else if (generator == Generator::negate) {
      if (doubles_cancel) return x;
      if (negation != nullptr) return negation->left();
    }
    return std::nullopt;
  }

  /// Equations that hold only between functions on 0 and 1.
  std::optional<Wire> by_boolean_laws(Generator generator, Wire x, Wire y) {
    if (generator == Generator::multiply) {
      if (x == y || other_operand(x, Generator::multiply, y)) return x;
      const std::optional<Wire> addend = other_operand(x, Generator::add, y);
      if (addend && is(*addend, S::one())) return constant(S::zero());
    } else if (generator == Generator::compare) {
      if (x == y) return constant(S::one());
      if (is(y, S::one())) return x;
    } else if (generator == Generator::max) {
      if (x == y || is(x, S::one()) || is(y, S::zero())) return x;
      if (is(y, S::one()) || is(x, S::zero())) return y;
    } else if (generator == Generator::positive) {
      return x;
    }
    return std::nullopt;
  }

  /// Null unless a gate of this kind drives the wire.
  [[nodiscard]] const Gate<S>* driver(Wire wire, Generator generator) const {
    if (wire.index < f_.input_count()) return nullptr;
    const Gate<S>& gate = gates_[wire.index - f_.input_count()];
    return gate.generator() == generator ? &gate : nullptr;
  }

  [[nodiscard]] bool is(Wire wire, Value value) const {
    const Gate<S>* const gate = driver(wire, Generator::constant);
    return gate != nullptr && gate->value() == value;
  }

  /// z, if `wire` is `generator(operand, z)` in either order.
  [[nodiscard]] std::optional<Wire> other_operand(Wire wire, Generator generator,
                                                  Wire operand) const {
    const Gate<S>* const gate = driver(wire, generator);
    if (gate != nullptr && gate->left() == operand) return gate->right();
    if (gate != nullptr && gate->right() == operand) return gate->left();
    return std::nullopt;
  }

  Wire constant(Value value) { return shared(Operation<S>::constant(value), {}); }

  Wire shared(const Operation<S>& operation, const Operands& x) {
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t at = hash(operation, x) & mask;; at = (at + 1) & mask) {
      if (slots_[at] == 0) {
        const Wire made = builder_.gate(operation, [&](unsigned i) { return x[i]; });
        slots_[at] = made.index + 1;
        return made;
      }
      const Wire candidate{slots_[at] - 1};
      const Gate<S>& gate = gates_[candidate.index - f_.input_count()];
      if (gate.operation() == operation &&
          std::equal(gate.operands().begin(), gate.operands().end(), x.begin())) {
        return candidate;
      }
    }
  }

  static std::size_t hash(const Operation<S>& operation, const Operands& x) {
    auto mixed = static_cast<std::uint64_t>(operation.generator());
    const auto mix = [&mixed](std::uint64_t part) {
      mixed = (std::rotl(mixed, 29) ^ part) * 0x9E3779B97F4A7C15U;
    };
    for (const Wire wire : x) mix(wire.index);
    // The bytes of other types may include padding. Their constants merely collide.
    if constexpr (std::has_unique_object_representations_v<Value> ||
                  (std::is_floating_point_v<Value> && sizeof(Value) <= 8)) {
      using Bytes = std::array<std::uint8_t, sizeof(Value)>;
      for (const std::uint8_t byte : std::bit_cast<Bytes>(operation.value())) mix(byte);
    }
    return static_cast<std::size_t>(mixed >> 32);
  }

  Circuit<S> f_;
  bool boolean_;
  std::span<Gate<S>> gates_;
  CircuitBuilder<S> builder_;
  std::span<std::uint32_t> slots_;  // a hash table of wires, each plus one; at most half full
  std::span<bool> live_;
  std::span<Wire> moved_;
};

}  // namespace detail

/// The arena that `simplify(f)` or `simplify_boolean(f)` takes.
template <Comparable S>
[[nodiscard]] std::size_t simplify_bytes(const Circuit<S>& f) {
  Arena meter;
  const detail::Simplifier<S> simplifier(f, false, meter);
  return meter.bytes_needed() + remove_dead_gates_bytes(f);
}

/// Folds constants, shares equal gates and removes dead ones, in linear time. It uses only the
/// semiring's laws, so f and all its derivatives keep their values: exactly, unless the semiring
/// is approximate.
template <Comparable S>
Result<Circuit<S>> simplify(const Circuit<S>& f, Arena& arena) {
  return detail::Simplifier<S>(f, false, arena).run(arena);
}

/// The same, and also by x * x = x and its like. That keeps the function but not its derivatives,
/// so use it only after the last of them has been taken.
inline Result<Circuit<Z2>> simplify_boolean(const Circuit<Z2>& f, Arena& arena) {
  return detail::Simplifier<Z2>(f, true, arena).run(arena);
}

}  // namespace polycirc
