#include "products.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace polycirc::host {
namespace {

void add_plainly(const Products& p) {
  for (std::size_t row = 0; row < p.left_starts.size(); ++row) {
    const std::int16_t* const left = p.left + p.left_starts[row];
    auto* const sums = reinterpret_cast<std::uint32_t*>(p.sums + p.sum_starts[row]);
    for (std::size_t k = 0; k < p.depth; k += 2) {
      const std::int16_t* const right = p.right + k * p.columns;
      for (std::size_t n = 0; n < p.columns; ++n) {
        sums[n] += static_cast<std::uint32_t>(left[k] * right[2 * n]) +
                   static_cast<std::uint32_t>(left[k + 1] * right[2 * n + 1]);
      }
    }
  }
}

/// Some columns of a few rows, whose sums stay in registers. `Lanes::add` adds to each sum the
/// products of two pairs.
template <class Lanes, std::size_t Rows, std::size_t Across>
[[gnu::always_inline]] inline void add_tile(const Products& p, std::size_t first_row,
                                            std::size_t column) {
  using Vector = typename Lanes::Vector;
  constexpr std::size_t lanes = sizeof(Vector) / 4;
  const std::size_t rows = std::min(Rows, p.left_starts.size() - first_row);
  std::array<const std::int16_t*, Rows> left = {};
  for (std::size_t r = 0; r < Rows; ++r)
    left[r] = p.left + p.left_starts[first_row + std::min(r, rows - 1)];
  // NOLINTBEGIN(modernize-avoid-c-arrays): std::array drops a vector's alignment
  Vector sums[Rows * Across] = {};
  Vector right[Across];
  // NOLINTEND(modernize-avoid-c-arrays)
  const std::int16_t* line = p.right + paired(0, column, p.columns);
  for (std::size_t k = 0; k < p.depth; k += 2, line += 2 * p.columns) {
#pragma GCC unroll 2
    for (std::size_t v = 0; v < Across; ++v)
      std::memcpy(&right[v], line + 2 * v * lanes, sizeof(Vector));
#pragma GCC unroll 16
    for (std::size_t i = 0; i < Rows * Across; ++i) {
      std::uint32_t pair = 0;
      std::memcpy(&pair, left[i / Across] + k, sizeof pair);
      Lanes::add(pair, right[i % Across], sums[i]);
    }
  }
#pragma GCC unroll 16
  for (std::size_t i = 0; i < Rows * Across; ++i) {
    if (i / Across >= rows) break;
    std::int32_t* const to =
        p.sums + p.sum_starts[first_row + i / Across] + column + i % Across * lanes;
    Vector before;
    std::memcpy(&before, to, sizeof before);
    before += sums[i];
    std::memcpy(to, &before, sizeof before);
  }
}

/// Columns are taken two vectors at a time, then one, and those left over take `Narrow`.
template <std::size_t Rows, class Wide, class Narrow = Wide>
[[gnu::always_inline]] inline void add_tiles(const Products& p) {
  constexpr std::size_t lanes = sizeof(typename Wide::Vector) / 4;
  for (std::size_t row = 0; row < p.left_starts.size(); row += Rows) {
    std::size_t column = 0;
    for (; column + 2 * lanes <= p.columns; column += 2 * lanes)
      add_tile<Wide, Rows, 2>(p, row, column);
    for (; column + lanes <= p.columns; column += lanes) add_tile<Wide, Rows, 1>(p, row, column);
    if (column < p.columns) add_tile<Narrow, Rows, 1>(p, row, column);
  }
}

#if defined(__x86_64__)
struct Avx2Pairs {
  using Vector [[gnu::vector_size(32)]] = std::uint32_t;
  [[gnu::target("avx2")]] static void add(std::uint32_t pair, const Vector& right, Vector& sums) {
    sums += reinterpret_cast<Vector>(_mm256_madd_epi16(_mm256_set1_epi32(static_cast<int>(pair)),
                                                       reinterpret_cast<__m256i>(right)));
  }
};

struct Avx512Pairs {
  using Vector [[gnu::vector_size(64)]] = std::uint32_t;
  [[gnu::target("avx512bw")]] static void add(std::uint32_t pair, const Vector& right,
                                              Vector& sums) {
    sums += reinterpret_cast<Vector>(_mm512_madd_epi16(_mm512_set1_epi32(static_cast<int>(pair)),
                                                       reinterpret_cast<__m512i>(right)));
  }
};

[[gnu::target("avx2"), gnu::flatten]] void add_with_avx2(const Products& p) {
  add_tiles<4, Avx2Pairs>(p);
}

[[gnu::target("avx512bw"), gnu::flatten]] void add_with_avx512(const Products& p) {
  add_tiles<8, Avx512Pairs, Avx2Pairs>(p);
}
#elif defined(__aarch64__)
struct NeonPairs {
  using Vector = uint32x4_t;
  static void add(std::uint32_t pair, const Vector& right, Vector& sums) {
    const int16x8_t a = vreinterpretq_s16_u32(vdupq_n_u32(pair));
    const int16x8_t b = vreinterpretq_s16_u32(right);
    sums += vreinterpretq_u32_s32(
        vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b)));
  }
};
#endif

}  // namespace

Vectors vectors_of(Kernel kernel) {
  const std::string_view name = kernel.name();
  return name == "avx512" ? Vectors::avx512
         : name == "avx2" ? Vectors::avx2
         : name == "neon" ? Vectors::neon
                          : Vectors::none;
}

void add_products(const Products& products, [[maybe_unused]] Vectors vectors) {
#if defined(__x86_64__)
  if (vectors == Vectors::avx512) return add_with_avx512(products);
  if (vectors == Vectors::avx2) return add_with_avx2(products);
#elif defined(__aarch64__)
  if (vectors == Vectors::neon) return add_tiles<8, NeonPairs>(products);
#endif
  add_plainly(products);
}

}  // namespace polycirc::host
