#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "polycirc/bits/bit_span.hpp"
#include "polycirc/bits/kernel.hpp"
#include "polycirc/limits.hpp"

namespace polycirc::detail {

/// One input bit of as many rows as the widest kernel takes at once.
struct alignas(32) Slice {
  std::array<Word, 4> words;
};

/// A table as a polynomial in its pins from the third on. Each coefficient is one of the 16
/// functions of the first two pins, named by its own truth table.
struct SlicedTable {
  std::array<std::uint32_t, limits::max_fan_in> pins;
  std::array<std::uint8_t, 1U << (limits::max_fan_in - 2)> coefficients;
};

struct SlicedNetwork {
  unsigned fan_in = 0;
  unsigned score_bits = 0;
  std::span<SlicedTable> tables;
  std::span<std::uint32_t> class_sizes;
  /// Scratch: a slice for each input bit, rounded up to a whole word of them.
  std::span<Slice> inputs;
};

/// What a kernel implements. Callers have checked the sizes and deal with padding bits.
struct KernelTable {
  std::string_view name;
  std::size_t (*popcount)(std::span<const Word> words);
  void (*bit_and)(const Word* a, const Word* b, std::span<Word> out);
  void (*bit_xor)(const Word* a, const Word* b, std::span<Word> out);
  void (*transpose)(ConstBitMatrix in, BitMatrix out);
  void (*count_columns)(ConstBitMatrix in, BitMatrix planes);
  /// `scores` may be null.
  void (*classify)(const SlicedNetwork& network, ConstBitMatrix rows, std::uint32_t* classes,
                   std::uint32_t* scores);
  /// credits[i] += sign * bits[i], for a sign of 1 or -1.
  void (*add_credits)(std::span<std::int16_t> credits, const std::uint8_t* bits, int sign);
  /// credits[i] = max(credits[i] - amount, floor). Returns the highest of them.
  std::int16_t (*lower_credits)(std::span<std::int16_t> credits, std::int16_t amount,
                                std::int16_t floor);

  static const KernelTable& of(Kernel kernel) { return *kernel.table_; }
};

extern const KernelTable portable32_kernel;
extern const KernelTable portable64_kernel;
#if defined(__x86_64__)
extern const KernelTable avx2_kernel;
#endif

}  // namespace polycirc::detail
