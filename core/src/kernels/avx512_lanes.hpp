#pragma once

// The includer supplies the intrinsics, so that a test can run this on any processor.

#include "kernels/lane_includes.hpp"

namespace polycirc::detail {

struct Avx512Lanes {
  using Element = std::uint64_t;
  using Vector [[gnu::vector_size(64)]] = std::uint64_t;
  // Credits come in multiples of 32.
  using Bytes [[gnu::vector_size(32)]] = std::int8_t;

  template <int truth_table>
  [[gnu::always_inline]] static Vector ternary(Vector a, Vector b, Vector c) {
    return reinterpret_cast<Vector>(
        _mm512_ternarylogic_epi64(reinterpret_cast<__m512i>(a), reinterpret_cast<__m512i>(b),
                                  reinterpret_cast<__m512i>(c), truth_table));
  }

  static Word low_bits(const std::uint8_t* bytes) {
    return _mm512_test_epi8_mask(_mm512_loadu_si512(bytes), _mm512_set1_epi8(1));
  }

  static Word exceeding(const std::uint8_t* bytes, const std::uint8_t* thresholds) {
    return _mm512_cmpgt_epu8_mask(_mm512_loadu_si512(bytes), _mm512_loadu_si512(thresholds));
  }

  /// Looks up the count of each nibble, then adds the bytes of each element.
  static Vector count(Vector bits) {
    constexpr Element nibbles = 0x0F0F0F0F0F0F0F0FU;
    const __m512i counts = _mm512_set4_epi32(0x04030302, 0x03020201, 0x03020201, 0x02010100);
    const __m512i low = _mm512_shuffle_epi8(counts, reinterpret_cast<__m512i>(bits & nibbles));
    const __m512i high =
        _mm512_shuffle_epi8(counts, reinterpret_cast<__m512i>((bits >> 4) & nibbles));
    return reinterpret_cast<Vector>(_mm512_sad_epu8(low + high, _mm512_setzero_si512()));
  }
};

}  // namespace polycirc::detail
