#include "parameters.hpp"

#include <algorithm>
#include <bit>

#include "../square_root.hpp"
#include "products.hpp"

namespace polycirc::host {

Parameters::Parameters(std::size_t count, std::int32_t reach, Random& random)
    : values(count), means_(count), sizes_(count) {
  for (std::int32_t& value : values)
    value =
        static_cast<std::int32_t>(random.below(2 * static_cast<std::uint32_t>(reach) + 1)) - reach;
}

void Parameters::descend(std::span<const std::span<const std::int32_t>> gradients,
                         std::int32_t rate, std::int64_t decay) {
  // The first steps have fewer to average.
  const auto known_bits = static_cast<unsigned>(std::bit_width(steps_++));
  const unsigned mean_bits = std::min(known_bits, 3U);
  const unsigned size_bits = std::min(known_bits, 7U);
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::int64_t gradient = 0;
    for (const std::span<const std::int32_t> shard : gradients)
      gradient += std::int64_t{shard[i]} * 256;
    means_[i] += (gradient - means_[i]) >> mean_bits;
    sizes_[i] += (std::abs(gradient) - sizes_[i]) >> size_bits;
    // A rare large gradient must not throw it far.
    const std::int64_t size = std::max(sizes_[i], std::abs(means_[i])) + 1;
    values[i] -=
        static_cast<std::int32_t>(rate * means_[i] / size + (values[i] * decay + one / 2) / one);
    values[i] = std::clamp(values[i], -16 * one, 16 * one);
  }
}

LayerWeights::LayerWeights(const CodeLayer::Shape& layer, Random& random)
    : shape(layer),
      fine(std::size_t{layer.outputs} * layer.patch(), Parameters::one / 4, random),
      offsets(layer.outputs, 0, random),
      by_output(fine.values.size()),
      by_input(fine.values.size()) {
  refresh(/*rounded=*/false);
}

void LayerWeights::refresh(bool rounded) {
  std::int64_t squares = 0;
  for (const std::int64_t value : fine.values) squares += value * value >> 8;
  // Max's steps for a bell curve ("Quantizing for minimum distortion", 1960), in hundredths of its
  // deviation.
  const std::int64_t hundredths = shape.weight_bits == 1 ? 160 : shape.weight_bits == 2 ? 100 : 34;
  const std::int64_t step = std::max<std::int64_t>(
      16 * square_root(squares / std::ssize(fine.values)) * hundredths / 100, 1);
  const std::int64_t reciprocal = (std::int64_t{2} * gain() << 30) / step;
  const std::int64_t top = gain() * static_cast<std::int64_t>(shape.top_weight());
  const std::int64_t kept = rounded ? -2 * gain() : -1;
  const std::int64_t middle = rounded ? gain() : 0;
  const std::size_t size = shape.column_codes();
  const std::int32_t* value = fine.values.data();
  for (std::size_t output = 0; output < shape.outputs; ++output) {
    for (std::size_t first = 0; first < shape.patch(); first += size) {
      for (std::size_t input = 0; input < size; ++input) {
        const std::int64_t level = *value++ * reciprocal >> 30;
        by_output[paired(first + input, output, shape.outputs)] =
            by_input[first * shape.outputs + paired(output, input, size)] =
                static_cast<std::int16_t>(std::clamp((level & kept) + middle, -top, top));
      }
    }
  }
}

std::vector<std::uint8_t> LayerWeights::fields() const {
  std::vector<std::uint8_t> bytes(shape.weight_bytes());
  for (std::uint32_t output = 0; output < shape.outputs; ++output) {
    for (std::uint32_t input = 0; input < shape.patch(); ++input) {
      const int weight = by_output[paired(input, output, shape.outputs)] / gain();
      const std::size_t bit = shape.bit_of(output, input);
      bytes[bit / 8] |=
          static_cast<std::uint8_t>((weight + static_cast<int>(shape.top_weight())) / 2 << bit % 8);
    }
  }
  return bytes;
}

}  // namespace polycirc::host
