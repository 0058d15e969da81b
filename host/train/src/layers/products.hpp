#pragma once

#include <cstdint>
#include <span>

#include "polycirc/bits/kernel.hpp"

// The one inner loop of training layers. Their sums, and both parts of their reverse derivative,
// are each a product of two matrices of small integers.

namespace polycirc::host {

/// For each row r and column n, adds to `sums[sum_starts[r] + n]` the sum over k of
/// `left[left_starts[r] + k]` times `right[paired(k, n, columns)]`. Rows may overlap, on either
/// side. The sums wrap.
struct Products {
  const std::int16_t* left;
  std::span<const std::uint32_t> left_starts;
  /// It is even.
  std::size_t depth;
  const std::int16_t* right;
  /// A multiple of 8.
  std::size_t columns;
  std::int32_t* sums;
  std::span<const std::uint32_t> sum_starts;
};

/// Each two lines of the right matrix are interleaved, since processors multiply and add in pairs.
constexpr std::size_t paired(std::size_t line, std::size_t column, std::size_t columns) {
  return (line / 2 * columns + column) * 2 + line % 2;
}

/// The instructions that a `Kernel` may use.
enum class Vectors : std::uint8_t { none, neon, avx2, avx512 };
Vectors vectors_of(Kernel kernel);

void add_products(const Products& products, Vectors vectors);

#if defined(__x86_64__)
template <class Loops>
[[gnu::target("avx2"), gnu::flatten]] void with_avx2(const Loops& loops) {
  loops();
}
#endif

/// Lets the compiler use those instructions for plain loops.
template <class Loops>
void vectorised([[maybe_unused]] Vectors vectors, const Loops& loops) {
#if defined(__x86_64__)
  if (vectors >= Vectors::avx2) return with_avx2(loops);
#endif
  loops();
}

}  // namespace polycirc::host
