#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "polycirc/circuit/blocks.hpp"

namespace polycirc {

/// Wilson and Zanasi's `eval` model: any function of a few bits, with its truth table as the
/// parameters. Its inputs are those parameters, one output's table after another, then the bits.
template <Ring S>
struct EvalModel {
  static constexpr unsigned max_inputs = 24;

  unsigned inputs = 0;
  unsigned outputs = 0;

  [[nodiscard]] constexpr std::uint64_t parameter_count() const {
    return std::uint64_t{outputs} << inputs;
  }

  /// The arena that `circuit` takes.
  [[nodiscard]] std::size_t bytes_needed() const {
    if (inputs > max_inputs) return 0;
    return circuit_bytes<S>(measure_circuit<S>(parameter_count() + inputs, recipe()));
  }

  Result<Circuit<S>> circuit(Arena& arena) const {
    if (inputs > max_inputs) return Status::past_limit;
    return build_circuit<S>(parameter_count() + inputs, recipe(), arena);
  }

 private:
  [[nodiscard]] constexpr auto recipe() const {
    return [this](CircuitBuilder<S>& builder) {
      std::array<Wire, max_inputs> address{};
      for (unsigned i = 0; i < inputs; ++i) address[i] = builder.input(parameter_count() + i);
      for (std::uint64_t output = 0; output < outputs; ++output) {
        builder.output(look_up(builder, {address.data(), inputs}, [&](std::uint64_t entry) {
          return builder.input((output << inputs) + entry);
        }));
      }
    };
  }
};

}  // namespace polycirc
