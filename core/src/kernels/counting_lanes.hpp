#pragma once

// AVX-512 with its instruction that counts ones. The includer supplies the intrinsics.

#include "kernels/avx512_lanes.hpp"

namespace polycirc::detail {

struct CountingLanes : Avx512Lanes {
  static Vector count(Vector bits) {
    return reinterpret_cast<Vector>(_mm512_popcnt_epi64(reinterpret_cast<__m512i>(bits)));
  }

  /// The ones that each of eight words shares with each of eight others.
  static void count_pairs(const Word* high, const Word* low, std::int16_t* counts) {
    using Shorts [[gnu::vector_size(16)]] = std::int16_t;
    const auto lows = reinterpret_cast<Vector>(_mm512_loadu_si512(low));
    for (std::size_t h = 0; h < 8; ++h) {
      const Shorts eight = __builtin_convertvector(count(lows & high[h]), Shorts);
      __builtin_memcpy(counts + 8 * h, &eight, sizeof eight);
    }
  }
};

}  // namespace polycirc::detail
