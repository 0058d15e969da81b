#pragma once

#include <cstddef>
#include <span>

#include "polycirc/algebra/semiring.hpp"
#include "polycirc/require.hpp"

namespace polycirc {

/// The loss lens over Z2: it asks for a change in each output that differs from the label.
class XorLoss {
 public:
  using Values = std::span<const Z2::Value>;

  /// `change` is room for one value an output.
  constexpr explicit XorLoss(std::span<Z2::Value> change) : change_(change) {}

  [[nodiscard]] static constexpr Values get(Values output) { return output; }

  constexpr Values put(Values output, Values label) {
    require(output.size() == change_.size() && label.size() == change_.size());
    for (std::size_t i = 0; i < change_.size(); ++i) change_[i] = Z2::add(output[i], label[i]);
    return change_;
  }

 private:
  std::span<Z2::Value> change_;
};

}  // namespace polycirc
