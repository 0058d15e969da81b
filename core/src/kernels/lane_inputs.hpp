#pragma once

// From rows to a vector for each input bit, written once for every kernel. See lane_bits.hpp for
// `Lanes`.

#include "kernels/lane_bits.hpp"

namespace polycirc::detail {

template <class Lanes>
struct LaneInputs {
  using Bits = LaneBits<Lanes>;
  using Element = typename Bits::Element;
  using Vector = typename Bits::Vector;
  using Tile = typename Bits::Tile;

  static void slice_packed(const SlicedNetwork& network, const Scoring& block) {
    Tile tile;
    for (std::size_t at = 0; at < block.row_bytes; at += sizeof(Element)) {
      Bits::slice_element(block.rows + at, block.row_bytes, block.row_count, tile);
      for (std::size_t c = 0; c < tile.size(); ++c)
        Bits::write(Bits::input(network, 8 * at + c), tile[c]);
    }
  }

  /// A comparator on the planes of a feature, from its lowest bit up.
  static Vector compare(const SlicedComparison& test, const Vector* planes) {
    Vector result = test.tests_equality ? ~Vector{} : Vector{};
    // The low ones of a threshold can never be exceeded, so `pixel > 127` reads one plane.
    const auto first =
        static_cast<unsigned>(test.tests_equality ? 0 : std::countr_one(test.threshold));
    for (unsigned p = first; p < test.width_bits; ++p) {
      const Vector bit = test.is_signed && p + 1 == test.width_bits ? ~planes[p] : planes[p];
      if (((test.threshold >> p) & 1U) != 0) {
        result &= bit;
      } else {
        result = test.tests_equality ? result & ~bit : result | bit;
      }
    }
    return result;
  }

  /// Transposes a window of each raw row, and moves it on when a feature lies beyond it.
  static void slice_raw(const SlicedNetwork& network, const Scoring& block) {
    const std::size_t last_window = block.row_bytes - std::min(block.row_bytes, sizeof(Element));
    Tile tile;
    std::size_t window = 0;
    std::size_t window_end = 0;
    for (const SlicedComparison& test : network.comparisons) {
      if (test.position + test.width_bits / 8U > window_end) {
        window = std::min<std::size_t>(test.position, last_window);
        window_end = window + sizeof(Element);
        Bits::slice_element(block.rows + window, block.row_bytes, block.row_count, tile);
      }
      Bits::write(Bits::input(network, test.input),
                  compare(test, &tile[8 * (test.position - window)]));
    }
  }

  /// Comparing bytes first leaves an eighth as much to transpose, and reads the rows in order.
  static void slice_bytes(const SlicedNetwork& network, const Scoring& block) {
    const std::span<const ByteComparisons> groups = network.byte_comparisons;
    Word* next = network.packed.data();
    for (std::size_t row = 0; row < block.row_count; ++row) {
      const std::uint8_t* const codes = block.rows + row * block.row_bytes;
      // The processor's own prefetching stops at the end of each page.
      const std::size_t ahead = row + 8 < block.row_count ? 8 * block.row_bytes : 0;
      for (const ByteComparisons& group : groups) {
        __builtin_prefetch(codes + ahead + group.position);
        *next++ = Lanes::exceeding(codes + group.position, group.thresholds.data());
      }
    }
    Tile tile;
    for (std::size_t g = 0; g < groups.size(); ++g) {
      Bits::slice_element(Bits::bytes(&network.packed[g]), groups.size() * sizeof(Word),
                          block.row_count, tile);
      for (std::size_t c = 0; c < tile.size(); ++c) {
        if (groups[g].inputs[c] != ByteComparisons::unused)
          Bits::write(Bits::input(network, groups[g].inputs[c]), tile[c]);
      }
    }
  }

  static void slice_planes(const SlicedNetwork& network, const Scoring& block) {
    const std::size_t words = network.plane_bits.size() / word_bits;
    const std::span bits = network.plane_bits.first(network.planes.bit_count());
    for (std::size_t row = 0; row < block.row_count; ++row) {
      network.planes.encode({block.rows + row * block.row_bytes, block.row_bytes}, bits);
      Bits::pack(network.plane_bits, &network.packed[row * words]);
    }
    slice_packed(network,
                 {Bits::bytes(network.packed.data()), block.row_count, words * sizeof(Word)});
  }

  static void slice(const SlicedNetwork& network, const Scoring& block) {
    if (!block.raw) return slice_packed(network, block);
    if (!network.planes.planes.empty()) return slice_planes(network, block);
    if constexpr (requires { &Lanes::exceeding; }) {
      if (!network.byte_comparisons.empty()) return slice_bytes(network, block);
    }
    slice_raw(network, block);
  }
};

}  // namespace polycirc::detail
