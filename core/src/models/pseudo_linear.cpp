#include "polycirc/models/pseudo_linear.hpp"

#include "polycirc/bits/operations.hpp"

namespace polycirc {
namespace {

bool fires(std::size_t overlap, std::size_t mask_ones) {
  return overlap <= mask_ones / 4;
}

}  // namespace

std::size_t PseudoLinear::bytes_needed(std::size_t bits) {
  return 2 * Arena::bytes_for<Word>(words_for(bits));
}

Result<PseudoLinear> PseudoLinear::create(std::size_t bits, Kernel kernel, Arena& arena) {
  const std::span<Word> mask_change = arena.take<Word>(words_for(bits));
  const std::span<Word> input_change = arena.take<Word>(words_for(bits));
  if (arena.exhausted()) return Status::out_of_memory;
  return PseudoLinear(kernel, {mask_change, bits}, {input_change, bits});
}

PseudoLinear::Output PseudoLinear::get(ConstBitSpan mask, ConstBitSpan input) {
  require(bit_and(kernel_, mask, input, input_change_) == Status::ok);
  overlap_ = popcount(kernel_, input_change_);
  mask_ones_ = popcount(kernel_, mask);
  output_[0] = fires(overlap_, mask_ones_) ? 1 : 0;
  return output_;
}

Changes<ConstBitSpan, ConstBitSpan> PseudoLinear::put(ConstBitSpan mask, ConstBitSpan input,
                                                      Output change) {
  require(change.size() == 1 && mask.size() == mask_change_.size() && input.size() == mask.size());
  // A count that wraps below zero belongs to a case that no bit is in.
  const auto flips = [&](std::size_t overlap, std::size_t mask_ones) {
    return change[0] != 0 && fires(overlap, mask_ones) != (output_[0] != 0) ? ~Word{0} : 0;
  };
  const Word set_on_dark = flips(overlap_, mask_ones_ + 1);
  const Word set_on_lit = flips(overlap_ + 1, mask_ones_ + 1);
  const Word clear_on_dark = flips(overlap_, mask_ones_ - 1);
  const Word clear_on_lit = flips(overlap_ - 1, mask_ones_ - 1);
  const Word light = flips(overlap_ + 1, mask_ones_);
  const Word darken = flips(overlap_ - 1, mask_ones_);

  for (std::size_t w = 0; w < mask.words().size(); ++w) {
    const std::size_t bits_left = mask.size() - w * word_bits;
    const Word inside = bits_left < word_bits ? (Word{1} << bits_left) - 1 : ~Word{0};
    const Word p = mask.words()[w];
    const Word x = input.words()[w];
    const auto by_input = [x](Word dark, Word lit) { return (~x & dark) | (x & lit); };
    mask_change_.words()[w] = inside & ((~p & by_input(set_on_dark, set_on_lit)) |
                                        (p & by_input(clear_on_dark, clear_on_lit)));
    input_change_.words()[w] = inside & p & by_input(light, darken);
  }
  return {mask_change_, input_change_};
}

void PackedAscent::put(ConstBitSpan change) {
  require(bit_xor(kernel_, parameters_, change, parameters_) == Status::ok);
}

}  // namespace polycirc
