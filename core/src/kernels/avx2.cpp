#if defined(__x86_64__)

#include <immintrin.h>

#include "kernels/lane_includes.hpp"

POLYCIRC_BEGIN_TARGET("avx2,popcnt")

#include "kernels/lane_network.hpp"

namespace polycirc::detail {
namespace {

struct Avx2Lanes {
  using Element = std::uint64_t;
  using Vector [[gnu::vector_size(32)]] = std::uint64_t;
  using Bytes [[gnu::vector_size(32)]] = std::int8_t;

  static Word low_bits(const std::uint8_t* bytes) {
    Word word = 0;
    for (std::size_t half = 0; half < 2; ++half) {
      const __m256i loaded = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes) + half);
      word |= Word{static_cast<std::uint32_t>(_mm256_movemask_epi8(_mm256_slli_epi64(loaded, 7)))}
              << (32 * half);
    }
    return word;
  }

  static Word exceeding(const std::uint8_t* bytes, const std::uint8_t* thresholds) {
    Word within = 0;
    for (std::size_t half = 0; half < 2; ++half) {
      const __m256i excess =
          _mm256_subs_epu8(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes) + half),
                           _mm256_loadu_si256(reinterpret_cast<const __m256i*>(thresholds) + half));
      within |= Word{static_cast<std::uint32_t>(
                    _mm256_movemask_epi8(_mm256_cmpeq_epi8(excess, _mm256_setzero_si256())))}
                << (32 * half);
    }
    return ~within;
  }

  /// Looks up the count of each nibble, then adds the bytes of each element.
  static Vector count(Vector bits) {
    constexpr Element nibbles = 0x0F0F0F0F0F0F0F0FU;
    const __m256i counts =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    const __m256i low = _mm256_shuffle_epi8(counts, reinterpret_cast<__m256i>(bits & nibbles));
    const __m256i high =
        _mm256_shuffle_epi8(counts, reinterpret_cast<__m256i>((bits >> 4) & nibbles));
    return reinterpret_cast<Vector>(_mm256_sad_epu8(low + high, _mm256_setzero_si256()));
  }
};

}  // namespace

constexpr KernelFunctions avx2_kernel = make_kernel_functions<Avx2Lanes>("avx2");

}  // namespace polycirc::detail

POLYCIRC_END_TARGET

#endif
