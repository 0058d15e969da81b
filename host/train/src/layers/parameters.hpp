#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "polycirc/random.hpp"
#include "polycirc/stages/layer.hpp"

namespace polycirc::host {

/// Numbers that are learnt, in fixed point. Each moves by its recent mean gradient over its recent
/// mean absolute gradient. That is Kingma and Ba's Adam with no squares, so a gradient's scale does
/// not matter.
class Parameters {
 public:
  static constexpr unsigned fraction_bits = 20;
  static constexpr std::int32_t one = 1 << fraction_bits;

  /// They start anywhere within `reach` of zero.
  Parameters(std::size_t count, std::int32_t reach, Random& random);

  /// `gradients` are those of a batch's shards, and `rate` is in the units of the values. Each
  /// also shrinks by `decay` over `one` of itself.
  void descend(std::span<const std::span<const std::int32_t>> gradients, std::int32_t rate,
               std::int64_t decay);

  std::vector<std::int32_t> values;

 private:
  std::vector<std::int64_t> means_;
  std::vector<std::int64_t> sizes_;
  std::uint32_t steps_ = 0;
};

/// The weights of a layer in training, and how they are rounded for its sums.
class LayerWeights {
 public:
  LayerWeights(const CodeLayer::Shape& layer, Random& random);

  /// Sets what follows from the fine weights. Until they are `rounded`, they only keep to the same
  /// range.
  void refresh(bool rounded);
  /// As a `CodeLayer` has them, once they are rounded.
  [[nodiscard]] std::vector<std::uint8_t> fields() const;
  /// A rounded weight here is so many times the layer's own.
  [[nodiscard]] std::int32_t gain() const { return 64 >> shape.weight_bits; }

  CodeLayer::Shape shape;
  /// An output at a time.
  Parameters fine;
  /// For each output: where its first code starts, in deviations from its mean sum.
  Parameters offsets;
  /// As the right matrix of `Products`: with a column for each output, and for each input. The
  /// second has a matrix for each of a patch's columns in turn.
  std::vector<std::int16_t> by_output;
  std::vector<std::int16_t> by_input;
};

}  // namespace polycirc::host
