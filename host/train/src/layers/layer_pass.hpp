#pragma once

#include "parameters.hpp"
#include "products.hpp"
#include "recipe.hpp"

namespace polycirc::host {

/// A layer's inputs for a few examples, end to end. Each has its frames of zeros in front. A
/// picture comes a column at a time, within its margin, and each of its pixels counts as a frame.
class Patches {
 public:
  explicit Patches(const CodeLayer::Shape& shape) : shape_(shape) {}

  /// Makes room for examples of so many frames, and replaces each number by that of its outputs.
  void lay_out(std::span<std::uint32_t> lengths);
  /// Copies in an example's frames, and returns the number of the frame after them.
  std::size_t fill(std::size_t first_frame, std::span<const std::uint8_t> frames);
  /// From one of a patch's columns to the next, among the codes.
  [[nodiscard]] std::uint32_t column_step() const {
    return (shape_.height + 2 * shape_.margin) * shape_.inputs;
  }
  /// Each patch's sum for each output. `weights` are as `LayerWeights::by_output`.
  void sum(std::span<const std::int16_t> weights, Vectors vectors,
           std::vector<std::int32_t>& sums) const;

  std::vector<std::int16_t> codes;
  /// Where each frame starts among those, and each patch.
  std::vector<std::uint32_t> frame_starts;
  std::vector<std::uint32_t> starts;
  /// Where each patch's outputs start, among them all.
  std::vector<std::uint32_t> output_starts;

 private:
  void lay_out_pictures(std::span<std::uint32_t> lengths);

  CodeLayer::Shape shape_;
};

/// One layer's share of a step of training, for one shard of a batch. Each output's sums are
/// normalised over the shard, as in Ioffe and Szegedy's batch normalisation, and then cut.
class LayerPass {
 public:
  /// Of the gradient by a normalised sum.
  static constexpr unsigned gradient_bits = 13;

  /// `weights` must outlive it.
  LayerPass(const LayerWeights& weights, Vectors vectors);

  /// From now on a code at its top is pulled down too, where the gradient asks for that. In the
  /// last layer of a detector, the worst false alarms would otherwise teach nothing.
  void pull_from_top() { pulls_from_top_ = true; }
  /// From now on it normalises by these, as the finished layer will, and not by each shard's.
  void settle(std::vector<std::int32_t> steady_means, std::vector<std::int32_t> steady_deviations);
  /// Writes the outputs of patch p at `codes + starts[p]`.
  void forward(std::int16_t* codes, std::span<const std::uint32_t> starts);
  /// Takes the gradient by each of those outputs, laid out as they were. Times `scale` over 2^24,
  /// it is that by the normalised sum. The cut passes it straight through, within its range.
  void reverse(const std::int32_t* gradients, std::span<const std::uint32_t> starts,
               std::int64_t scale, bool reaches_inputs);

  Patches patches;
  /// Of each output's sums, in the last few calls of `forward`.
  std::vector<std::int32_t> means;
  std::vector<std::int32_t> deviations;
  /// The results of `reverse`. Those of the inputs are laid out as `patches.codes`, and are
  /// `typical_deviation` times too large.
  std::vector<std::int32_t> weight_gradients;
  std::vector<std::int32_t> offset_gradients;
  std::vector<std::int32_t> input_gradients;
  std::int32_t typical_deviation = 1;

 private:
  void measure_sums();
  void reverse_cut(const std::int32_t* gradients, std::span<const std::uint32_t> starts,
                   std::int64_t scale);
  void reverse_normalising();
  void gather_for_weights(std::size_t first_row, std::size_t rows);

  const LayerWeights& weights_;
  Vectors vectors_;
  bool is_settled_ = false;
  bool pulls_from_top_ = false;
  /// These three have a line for each patch.
  std::vector<std::int32_t> sums_;
  /// In 256ths of a deviation.
  std::vector<std::int16_t> normalised_;
  std::vector<std::int16_t> gradients_;
  /// For each output, in the same units.
  std::vector<std::int32_t> offsets_;
  /// The two matrices whose product, for some patches, adds to `weight_gradients`.
  std::vector<std::int16_t> by_output_;
  std::vector<std::int16_t> paired_patches_;
};

}  // namespace polycirc::host
