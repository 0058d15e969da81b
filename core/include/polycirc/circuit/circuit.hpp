#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "polycirc/circuit/operation.hpp"

namespace polycirc {

/// A circuit's inputs are its first wires, and each gate drives the next one. Using a wire twice
/// is the generator `copy`; never using it is `discard`.
struct Wire {
  std::uint32_t index = 0;
  friend constexpr bool operator==(Wire, Wire) = default;
};

template <Semiring S>
class CircuitBuilder;

/// An operation, and the wires that it reads.
template <Semiring S>
class Gate {
 public:
  using Value = typename S::Value;

  constexpr Gate() = default;

  [[nodiscard]] constexpr const Operation<S>& operation() const { return operation_; }
  [[nodiscard]] constexpr std::span<const Wire> operands() const {
    return {operands_.data(), operation_.arity()};
  }

  [[nodiscard]] constexpr Generator generator() const { return operation_.generator(); }
  /// The first and second operands. One that the gate does not have is wire 0.
  [[nodiscard]] constexpr Wire left() const { return operands_[0]; }
  [[nodiscard]] constexpr Wire right() const { return operands_[1]; }
  /// The value of a `constant`.
  [[nodiscard]] constexpr Value value() const { return operation_.value(); }

 private:
  friend class CircuitBuilder<S>;

  std::array<Wire, Operation<S>::max_arity> operands_{};
  Operation<S> operation_;
};

/// A polynomial circuit as a list of gates, each of which reads only earlier wires.
/// It is a view: cheap to copy, and valid as long as the memory it was built in.
template <Semiring S>
class Circuit {
 public:
  /// The empty circuit, which is the unit of `tensor`.
  constexpr Circuit() = default;

  [[nodiscard]] constexpr std::size_t input_count() const { return input_count_; }
  [[nodiscard]] constexpr std::size_t output_count() const { return outputs_.size(); }
  [[nodiscard]] constexpr std::size_t gate_count() const { return gates_.size(); }
  [[nodiscard]] constexpr std::size_t wire_count() const { return input_count_ + gates_.size(); }

  /// Gate g drives wire `input_count() + g`.
  [[nodiscard]] constexpr std::span<const Gate<S>> gates() const { return gates_; }
  [[nodiscard]] constexpr std::span<const Wire> outputs() const { return outputs_; }

 private:
  friend class CircuitBuilder<S>;
  constexpr Circuit(std::size_t input_count, std::span<const Gate<S>> gates,
                    std::span<const Wire> outputs)
      : input_count_(input_count), gates_(gates), outputs_(outputs) {}

  std::size_t input_count_ = 0;
  std::span<const Gate<S>> gates_;
  std::span<const Wire> outputs_;
};

}  // namespace polycirc
