#include "stack.hpp"

namespace polycirc::host {

FastStack::FastStack(std::span<const TrainedLayer> layers, const TimePool& pool, Kernel kernel)
    : layers_(layers), pool_(pool), vectors_(vectors_of(kernel)) {
  for (const TrainedLayer& layer : layers) {
    const CodeLayer::Shape& shape = layer.shape;
    std::vector<std::int16_t>& weights = weights_.emplace_back(shape.outputs * shape.patch());
    for (std::uint32_t output = 0; output < shape.outputs; ++output) {
      for (std::uint32_t input = 0; input < shape.patch(); ++input)
        weights[paired(input, output, shape.outputs)] =
            static_cast<std::int16_t>(layer.view().weight(output, input));
    }
  }
}

std::vector<std::uint8_t> FastStack::pooled(std::vector<std::uint8_t> codes) const {
  auto length = static_cast<std::uint32_t>(codes.size() / layers_[0].shape.inputs);
  std::vector<std::int32_t> sums;
  for (std::size_t l = 0; l < layers_.size(); ++l) {
    const CodeLayer layer = layers_[l].view();
    Patches patches(layer.shape);
    patches.lay_out({&length, 1});
    patches.fill(0, codes);
    patches.sum(weights_[l], vectors_, sums);
    codes.resize(sums.size());
    for (const std::uint32_t start : patches.output_starts) {
      for (std::uint32_t c = 0; c < layer.shape.outputs; ++c)
        codes[start + c] = layer.cut(c, sums[start + c]);
    }
  }
  std::vector<std::uint8_t> answers(pool_.channels);
  for (std::size_t c = 0; c < answers.size(); ++c) {
    std::uint32_t total = 0;
    for (std::size_t at = c; at < codes.size(); at += answers.size())
      total = pool_.joined(total, codes[at]);
    answers[c] = pool_.answer(total, length);
  }
  return answers;
}

}  // namespace polycirc::host
