#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "polycirc/circuit/builder.hpp"

// The reverse derivative of each generator. R and D of whole circuits are both made from this.

namespace polycirc::detail {

/// A gate whose forward map is already in a builder.
template <Semiring S>
struct PlacedGate {
  Operation<S> operation;
  std::array<Wire, Operation<S>::max_arity> operands{};
  Wire result = {};
};

template <Semiring S, class Moved>
constexpr PlacedGate<S> placed(const Circuit<S>& f, std::size_t gate_index, const Moved& moved) {
  const Gate<S>& gate = f.gates()[gate_index];
  PlacedGate<S> copy{.operation = gate.operation()};
  std::transform(gate.operands().begin(), gate.operands().end(), copy.operands.begin(), moved);
  copy.result = moved(Wire{static_cast<std::uint32_t>(f.input_count() + gate_index)});
  return copy;
}

inline constexpr unsigned every_operand = ~0U;

/// Builds the share of `change` that falls to operand `only`, or to `every_operand`, and calls
/// `use(operand number, wire)` for each share that is not always zero.
template <Semiring S, class Use>
constexpr void pull_back(CircuitBuilder<S>& builder, const PlacedGate<S>& gate, Wire change,
                         unsigned only, Use use) {
  const auto& x = gate.operands;
  const auto share = [&](auto build) {
    for (unsigned i = 0; i < gate.operation.arity(); ++i) {
      if (only == every_operand || only == i) use(i, build(i));
    }
  };
  switch (gate.operation.generator()) {
    case Generator::constant:
    case Generator::positive: break;
    case Generator::add:
    case Generator::compare: share([&](unsigned) { return change; }); break;
    case Generator::multiply:
      share([&](unsigned i) { return builder.multiply(x[1 - i], change); });
      break;
    case Generator::negate:
      if constexpr (Ring<S>) share([&](unsigned) { return builder.negate(change); });
      break;
    case Generator::max:
      if constexpr (Ordered<S>) {
        const Wire first_won = builder.compare(gate.result, x[0]);
        share([&](unsigned i) {
          const Wire won =
              i == 0 ? first_won : builder.compare(first_won, builder.constant(S::zero()));
          // `positive` keeps higher derivatives from passing straight through the comparators.
          return builder.multiply(builder.positive(won), change);
        });
      }
      break;
    case Generator::user:
      gate.operation.visit_user([&]<class User>(User /*generator*/) {
        std::array<Wire, User::arity> operands{};
        std::copy_n(x.begin(), operands.size(), operands.begin());
        const std::array<Wire, User::arity> shares = User::reverse(builder, operands, change);
        share([&](unsigned i) { return shares[i]; });
      });
      break;
  }
}

/// The gates that `pull_back` adds, and one more for each share, to add it to a total.
template <Semiring S>
constexpr std::uint64_t pull_back_gates(const Operation<S>& operation, unsigned only) {
  CircuitBuilder<S> meter(1, {}, {});
  std::uint64_t shares = 0;
  pull_back(meter, {.operation = operation}, Wire{}, only, [&](unsigned, Wire) { ++shares; });
  return meter.size().gates + shares;
}

/// The most that `pull_back_gates` can be in this semiring.
template <Semiring S>
constexpr std::uint64_t most_pull_back_gates() {
  std::uint64_t most = pull_back_gates(Operation<S>::multiply(), every_operand);
  const auto consider = [&most](const Operation<S>& operation) {
    most = std::max(most, pull_back_gates(operation, every_operand));
  };
  if constexpr (Ordered<S>) consider(Operation<S>::max());
  for (unsigned index = 0; index < UserGeneratorsOf<S>::count; ++index) {
    UserGeneratorsOf<S>::visit(
        index, [&]<class User>(User) { consider(Operation<S>::template user<User>()); });
  }
  return most;
}

/// A sum of wires that starts out empty, so that adding to zero costs no gate.
class WireSum {
 public:
  [[nodiscard]] constexpr bool empty() const { return wire_ == none; }
  [[nodiscard]] constexpr Wire wire() const { return wire_; }

  template <Semiring S>
  constexpr void add(CircuitBuilder<S>& builder, Wire term) {
    wire_ = empty() ? term : builder.add(wire_, term);
  }

  /// Makes it an output. Empty sums share the constant in `zero`, which the first of them makes.
  template <Semiring S>
  constexpr void output(CircuitBuilder<S>& builder, WireSum& zero) const {
    if (empty() && zero.empty()) zero.add(builder, builder.constant(S::zero()));
    builder.output(empty() ? zero.wire_ : wire_);
  }

 private:
  static constexpr Wire none{~std::uint32_t{0}};
  Wire wire_ = none;
};

}  // namespace polycirc::detail
