#include "linear_head.hpp"

#include <numeric>

#include "polycirc/stages/heads.hpp"

namespace polycirc::host {

LinearHead::LinearHead(std::size_t classes, const StackShape& stack, Random& random)
    : weights(classes * (stack.pool.channels + 1), Parameters::one / 8, random),
      classes_(classes),
      width_(stack.pool.channels),
      top_code_(stack.layers.back().top_code()) {}

void LinearHead::reverse(std::span<const std::int16_t> codes, std::uint32_t label, Random& random,
                         std::span<std::int32_t> by_weight, std::span<std::int32_t> by_code) const {
  const auto length = static_cast<std::int64_t>(codes.size() / width_);
  // In 256ths of a deviation. A tenth are dropped, so that no one is relied on.
  std::vector<std::int64_t> means(width_ + 1);
  std::vector<bool> is_kept(width_);
  for (std::size_t at = 0; at < codes.size(); at += width_) {
    for (std::size_t c = 0; c < width_; ++c) means[c] += codes[at + c];
  }
  for (std::size_t c = 0; c < width_; ++c) {
    is_kept[c] = random.below(10) > 0;
    means[c] = is_kept[c] ? means[c] * code_range / (top_code_ * length) : 0;
  }
  means.back() = 256;

  // A score counts 256ths of an octave.
  std::vector<std::uint32_t> scores(classes_);
  for (std::size_t k = 0; k < classes_; ++k) {
    const std::int64_t odds = std::inner_product(
        means.begin(), means.end(), &weights.values[k * means.size()], std::int64_t{0});
    scores[k] = static_cast<std::uint32_t>((odds >> Parameters::fraction_bits) + (1 << 30));
  }
  std::vector<std::uint32_t> shares(classes_);
  ProbabilityHead{.sharpness = 1U << (ProbabilityHead::fraction_bits - 4)}.probabilities(scores,
                                                                                         shares);

  // No label is taken as quite certain.
  constexpr std::int64_t doubt = ProbabilityHead::certain / 20;
  std::vector<std::int64_t> by_mean(means.size());
  for (std::size_t k = 0; k < classes_; ++k) {
    const std::int64_t error = shares[k] - doubt / std::ssize(scores) -
                               (k == label ? ProbabilityHead::certain - doubt : 0);
    for (std::size_t c = 0; c < means.size(); ++c) {
      by_weight[k * means.size() + c] += static_cast<std::int32_t>(error * means[c] >> 4);
      by_mean[c] += error * weights.values[k * means.size() + c];
    }
  }
  constexpr unsigned dropped_bits =
      ProbabilityHead::fraction_bits + Parameters::fraction_bits - LayerPass::gradient_bits;
  for (std::size_t c = 0; c < width_; ++c)
    by_code[c] = is_kept[c] ? static_cast<std::int32_t>(by_mean[c] / (length << dropped_bits)) : 0;
  for (std::size_t at = width_; at < codes.size(); at += width_)
    std::copy_n(by_code.begin(), width_, &by_code[at]);
}

}  // namespace polycirc::host
