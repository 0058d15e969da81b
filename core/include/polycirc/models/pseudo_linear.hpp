#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "polycirc/arena.hpp"
#include "polycirc/bits/bit_span.hpp"
#include "polycirc/bits/kernel.hpp"
#include "polycirc/learn/lens.hpp"
#include "polycirc/status.hpp"

namespace polycirc {

/// Wilson and Zanasi's `pseudoLinear` model, on packed bits. Its parameters are a mask p, and its
/// one output is 1 when popcount(p & x) <= popcount(p) / 4, rounded down.
///
/// Its `put` is the finite difference, and not R of an adder tree. Whether flipping a bit would
/// flip the output depends only on that bit of p and of x, so it takes a few word operations.
class PseudoLinear {
 public:
  using Output = std::span<const Z2::Value>;

  [[nodiscard]] static std::size_t bytes_needed(std::size_t bits);
  static Result<PseudoLinear> create(std::size_t bits, Kernel kernel, Arena& arena);

  /// Both must have `bits` bits.
  Output get(ConstBitSpan mask, ConstBitSpan input);
  Changes<ConstBitSpan, ConstBitSpan> put(ConstBitSpan mask, ConstBitSpan input, Output change);

 private:
  PseudoLinear(Kernel kernel, BitSpan mask_change, BitSpan input_change)
      : kernel_(kernel), mask_change_(mask_change), input_change_(input_change) {}

  Kernel kernel_;
  BitSpan mask_change_;
  BitSpan input_change_;  // `get` borrows it for p & x
  std::size_t overlap_ = 0;
  std::size_t mask_ones_ = 0;
  std::array<Z2::Value, 1> output_{};
};

/// `Ascent` over Z2, on the caller's packed bits.
class PackedAscent {
 public:
  PackedAscent(BitSpan parameters, Kernel kernel) : parameters_(parameters), kernel_(kernel) {}

  [[nodiscard]] ConstBitSpan get() const { return parameters_; }
  void put(ConstBitSpan change);

 private:
  BitSpan parameters_;
  Kernel kernel_;
};

}  // namespace polycirc
