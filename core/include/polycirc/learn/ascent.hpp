#pragma once

#include <cstddef>
#include <span>

#include "polycirc/algebra/semiring.hpp"
#include "polycirc/require.hpp"

namespace polycirc {

/// The optimiser of reverse derivative ascent: its state is the parameters, and it adds each
/// change.
template <Semiring S>
class Ascent {
 public:
  using Value = typename S::Value;

  constexpr explicit Ascent(std::span<Value> parameters) : parameters_(parameters) {}

  [[nodiscard]] constexpr std::span<const Value> get() const { return parameters_; }

  /// `change` must have one value for each parameter.
  constexpr void put(std::span<const Value> change) {
    require(change.size() == parameters_.size());
    for (std::size_t i = 0; i < change.size(); ++i) {
      parameters_[i] = S::add(parameters_[i], change[i]);
    }
  }

 private:
  std::span<Value> parameters_;
};

}  // namespace polycirc
