#pragma once

#include "layer_pass.hpp"
#include "stages/layers.hpp"

namespace polycirc::host {

/// What layers are trained under: a softmax of weighted sums of their mean codes. Tables then take
/// its place.
class LinearHead {
 public:
  LinearHead(std::size_t classes, const StackShape& stack, Random& random);

  /// Takes the last layer's `codes` for one example. It adds the gradient of the cross-entropy by
  /// each weight to `by_weight`, and writes that by each code's normalised sum to `by_code`.
  void reverse(std::span<const std::int16_t> codes, std::uint32_t label, Random& random,
               std::span<std::int32_t> by_weight, std::span<std::int32_t> by_code) const;

  /// For each class, one for each mean and then a bias. Their sum is its odds, in octaves.
  Parameters weights;

 private:
  std::size_t classes_;
  std::size_t width_;
  std::uint32_t top_code_;
};

}  // namespace polycirc::host
