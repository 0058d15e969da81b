#pragma once

// Bit operations written once for every kernel. `Lanes` supplies:
//   Element   an unsigned integer
//   Vector    one or more elements, with the bitwise operators and shifts within each element
//   count(v)  the number of ones in each element, as a Vector
//
// Everything here is a template on `Lanes`, so code built for one instruction set can never be
// linked in place of another's. avx2.cpp includes this file's own includes first.

#include <algorithm>
#include <array>
#include <bit>

#include "bytes.hpp"
#include "kernels/kernel_table.hpp"

namespace polycirc::detail {

template <class Lanes>
struct LaneBits {
  using Element = typename Lanes::Element;
  using Vector = typename Lanes::Vector;
  static constexpr std::size_t element_bits = sizeof(Element) * 8;
  static constexpr std::size_t vector_bits = sizeof(Vector) * 8;
  static constexpr std::size_t elements = vector_bits / element_bits;

  /// One square of bits in each element position.
  using Tile = std::array<Vector, element_bits>;

  /// Reads at most `available` bytes and fills the rest with zeros.
  static Vector read(const void* from, std::size_t available = sizeof(Vector)) {
    Vector vector{};
    if (available >= sizeof(Vector)) {
      __builtin_memcpy(&vector, from, sizeof(Vector));
    } else {
      __builtin_memcpy(&vector, from, available);
    }
    return vector;
  }

  static void write(void* to, Vector vector, std::size_t available = sizeof(Vector)) {
    if (available >= sizeof(Vector)) {
      __builtin_memcpy(to, &vector, sizeof(Vector));
    } else {
      __builtin_memcpy(to, &vector, available);
    }
  }

  static const std::uint8_t* bytes(const void* words) {
    return static_cast<const std::uint8_t*>(words);
  }
  static std::uint8_t* bytes(void* words) { return static_cast<std::uint8_t*>(words); }

  /// Where a tile keeps the element that belongs to `row`, while it is not transposed.
  static std::uint8_t* element_of(Tile& tile, std::size_t row) {
    return bytes(&tile[row % element_bits]) + row / element_bits * sizeof(Element);
  }

  static std::size_t popcount(std::span<const Word> words) {
    Vector totals{};
    const std::size_t size = words.size_bytes();
    for (std::size_t at = 0; at < size; at += sizeof(Vector)) {
      totals += Lanes::count(read(bytes(words.data()) + at, size - at));
    }
    std::size_t total = 0;
    for (std::size_t i = 0; i < elements; ++i) {
      total += static_cast<std::size_t>(element<Element>(&totals, i));
    }
    return total;
  }

  template <bool exclusive>
  static void combine(const Word* a, const Word* b, std::span<Word> out) {
    const std::size_t size = out.size_bytes();
    for (std::size_t at = 0; at < size; at += sizeof(Vector)) {
      const Vector x = read(bytes(a) + at, size - at);
      const Vector y = read(bytes(b) + at, size - at);
      write(bytes(out.data()) + at, exclusive ? x ^ y : x & y, size - at);
    }
  }

  /// Transposes each square by swapping its off-diagonal quarters, then theirs, and so on.
  template <std::size_t half = element_bits / 2>
  static void transpose_tile(Tile& tile) {
    constexpr Element low_halves = ~Element{0} / ((Element{1} << half) + 1);
    for (std::size_t block = 0; block < element_bits; block += 2 * half) {
      for (std::size_t row = block; row < block + half; ++row) {
        const Vector swapped = ((tile[row] >> half) ^ tile[row + half]) & low_halves;
        tile[row] ^= swapped << half;
        tile[row + half] ^= swapped;
      }
    }
    if constexpr (half > 1) transpose_tile<half / 2>(tile);
  }

  /// Makes tile[c] column `first_column + c` of at most `vector_bits` rows.
  static void slice_columns(ConstBitMatrix rows, std::size_t first_column, Tile& tile) {
    if (rows.rows() < vector_bits) tile = {};
    const std::size_t stride = words_for(rows.columns()) * sizeof(Word);
    const std::uint8_t* from = bytes(rows.words().data()) + first_column / 8;
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      store(element_of(tile, row), load<Element>(from + row * stride));
    }
    transpose_tile(tile);
  }

  static void transpose(ConstBitMatrix in, BitMatrix out) {
    Tile tile;
    for (std::size_t row = 0; row < in.rows(); row += vector_bits) {
      const ConstBitMatrix block = in.slice(row, std::min(vector_bits, in.rows() - row));
      for (std::size_t first = 0; first < in.columns(); first += element_bits) {
        slice_columns(block, first, tile);
        for (std::size_t c = 0; c < std::min(element_bits, in.columns() - first); ++c) {
          const std::span<Word> to = out[first + c].words();
          write(bytes(to.data()) + row / 8, tile[c], to.size_bytes() - row / 8);
        }
      }
    }
  }

  /// A full adder in every bit position: adds `a` and `b` to `sum` and returns the carry.
  static Vector carry_save(Vector& sum, Vector a, Vector b) {
    const Vector differ = a ^ b;
    const Vector carry = (a & b) | (differ & sum);
    sum ^= differ;
    return carry;
  }

  static void ripple(std::span<Vector> planes, Vector carry) {
    for (Vector& plane : planes) {
      const Vector next = plane & carry;
      plane ^= carry;
      carry = next;
    }
  }

  /// Makes planes[p] bit p of the sum of source(0) ... source(count - 1), in every bit position.
  template <class Source>
  static void count(std::size_t count, const Source& source, std::span<Vector> planes) {
    for (Vector& plane : planes) plane = Vector{};
    std::size_t next = 0;
    // Eight at a time, so that only one carry in eight ripples through the upper planes.
    for (; next + 8 <= count; next += 8) {
      std::array<Vector, 8> in;
      for (std::size_t i = 0; i < in.size(); ++i) in[i] = source(next + i);
      for (std::size_t plane = 0; plane < 3; ++plane) {
        for (std::size_t i = 0; i < (4U >> plane); ++i) {
          in[i] = carry_save(planes[plane], in[2 * i], in[2 * i + 1]);
        }
      }
      ripple(planes.subspan(3), in[0]);
    }
    for (; next < count; ++next) ripple(planes, source(next));
  }

  struct ColumnSource {
    ConstBitMatrix in;
    std::size_t at;
    Vector operator()(std::size_t row) const {
      const std::span<const Word> words = in[row].words();
      return read(bytes(words.data()) + at, words.size_bytes() - at);
    }
  };

  static void count_columns(ConstBitMatrix in, BitMatrix planes) {
    std::array<Vector, sizeof(std::size_t) * 8> sums;
    const std::size_t size = words_for(in.columns()) * sizeof(Word);
    for (std::size_t at = 0; at < size; at += sizeof(Vector)) {
      count(in.rows(), ColumnSource{in, at}, {sums.data(), planes.rows()});
      for (std::size_t p = 0; p < planes.rows(); ++p) {
        write(bytes(planes[p].words().data()) + at, sums[p], size - at);
      }
    }
  }
};

}  // namespace polycirc::detail
