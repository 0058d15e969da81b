#pragma once

// Bit operations written once for every kernel. `Lanes` supplies:
//   Element   an unsigned integer
//   Vector    one or more elements, with the bitwise operators and shifts within each element
//   Bytes     a vector of signed bytes, with + and -
//   count(v)  the number of ones in each element, as a Vector
//   low_bits(bytes)  a word of the lowest bits of 64 bytes
// and it may have:
//   ternary<T>(a, b, c)  in each bit position, bit 4a + 2b + c of T
//   exceeding(bytes, thresholds)  a word that says which of 64 bytes are above their thresholds
//
// Everything here is a template on `Lanes`, so code built for one instruction set can never be
// linked in place of another's. lane_includes.hpp has what must come before a switch of instruction
// set.

#include "kernels/lane_includes.hpp"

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

  /// Where an input bit of a block of rows is kept.
  static std::uint8_t* input(const SlicedNetwork& network, std::size_t bit) {
    return bytes(network.inputs.data()) + bit * sizeof(Vector);
  }

  /// Where a tile keeps the element that belongs to `row`, while it is not transposed.
  static std::uint8_t* element_of(Tile& tile, std::size_t row) {
    return bytes(&tile[row % element_bits]) + row / element_bits * sizeof(Element);
  }

  static constexpr bool has_ternary = requires(Vector v) { Lanes::template ternary<0>(v, v, v); };

  /// a + b c, over Z2.
  [[gnu::always_inline]] static Vector add_product(Vector a, Vector b, Vector c) {
    if constexpr (has_ternary) {
      return Lanes::template ternary<0x78>(a, b, c);
    } else {
      return a ^ (b & c);
    }
  }

  static std::size_t sum_of(Vector counts) {
    Element total = 0;
    for (std::size_t i = 0; i < elements; ++i) total += element<Element>(&counts, i);
    return static_cast<std::size_t>(total);
  }

  static std::size_t popcount(std::span<const Word> words) {
    Vector totals{};
    const std::size_t size = words.size_bytes();
    for (std::size_t at = 0; at < size; at += sizeof(Vector)) {
      totals += Lanes::count(read(bytes(words.data()) + at, size - at));
    }
    return sum_of(totals);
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

  /// Transposes each square by swapping its off-diagonal quarters, then theirs, and so on. It does
  /// up to three of those rounds at a time, on rows that stay in registers.
  static void transpose_tile(Tile& tile) {
    constexpr std::size_t groups = element_bits / 8;
    for (std::size_t first = 0; first < 8; ++first) swap_quarters<groups, 8>(&tile[first]);
    for (std::size_t group = 0; group < groups; ++group) swap_quarters<8, 1>(&tile[8 * group]);
  }

  template <std::size_t count, std::size_t stride>
  [[gnu::always_inline]] static void swap_quarters(Vector* first) {
    std::array<Vector, count> rows;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < count; ++i) rows[i] = first[i * stride];
#pragma GCC unroll 4
    for (std::size_t apart = count / 2; apart > 0; apart /= 2) {
      const std::size_t half = apart * stride;
      const Element low_halves = ~Element{0} / ((Element{1} << half) + 1);
#pragma GCC unroll 8
      for (std::size_t i = 0; i < count; ++i) {
        if ((i & apart) != 0) continue;
        const Vector swapped = ((rows[i] >> half) ^ rows[i + apart]) & low_halves;
        rows[i] ^= swapped << half;
        rows[i + apart] ^= swapped;
      }
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < count; ++i) first[i * stride] = rows[i];
  }

  /// Makes tile[c] bit c of the element at `from` in each of at most `vector_bits` rows. If the
  /// rows are shorter than an element, the rest is zero.
  static void slice_element(const std::uint8_t* from, std::size_t row_bytes, std::size_t rows,
                            Tile& tile) {
    if (rows == vector_bits && row_bytes >= sizeof(Element)) {
      for (std::size_t row = 0; row < element_bits; ++row) {
        tile[row] = gather(from + row * row_bytes, element_bits * row_bytes,
                           std::make_index_sequence<elements>());
      }
    } else {
      tile = {};
      for (std::size_t row = 0; row < rows; ++row) {
        if (row_bytes >= sizeof(Element)) {
          store(element_of(tile, row), load<Element>(from + row * row_bytes));
        } else {
          __builtin_memcpy(element_of(tile, row), from + row * row_bytes, row_bytes);
        }
      }
    }
    transpose_tile(tile);
  }

  template <std::size_t... Index>
  static Vector gather(const std::uint8_t* from, std::size_t stride,
                       std::index_sequence<Index...> /*each*/) {
    return Vector{load<Element>(from + Index * stride)...};
  }

  static void pack(std::span<const std::uint8_t> from, Word* words) {
    for (std::size_t w = 0; w < from.size() / word_bits; ++w)
      words[w] = Lanes::low_bits(&from[w * word_bits]);
  }

  static void transpose(ConstBitMatrix in, BitMatrix out) {
    Tile tile;
    for (std::size_t row = 0; row < in.rows(); row += vector_bits) {
      const ConstBitMatrix block = in.slice(row, std::min(vector_bits, in.rows() - row));
      for (std::size_t first = 0; first < in.columns(); first += element_bits) {
        slice_element(bytes(block.words().data()) + first / 8,
                      words_for(in.columns()) * sizeof(Word), block.rows(), tile);
        for (std::size_t c = 0; c < std::min(element_bits, in.columns() - first); ++c) {
          const std::span<Word> to = out[first + c].words();
          write(bytes(to.data()) + row / 8, tile[c], to.size_bytes() - row / 8);
        }
      }
    }
  }

  /// A full adder in every bit position: adds `a` and `b` to `sum` and returns the carry.
  static Vector carry_save(Vector& sum, Vector a, Vector b) {
    const Vector before = sum;
    if constexpr (has_ternary) {
      sum = Lanes::template ternary<0x96>(a, b, before);
      return Lanes::template ternary<0xE8>(a, b, before);
    } else {
      const Vector differ = a ^ b;
      sum ^= differ;
      return (a & b) | (differ & before);
    }
  }

  static void ripple(std::span<Vector> planes, Vector carry) {
    for (Vector& plane : planes) {
      const Vector next = plane & carry;
      plane ^= carry;
      carry = next;
    }
  }

  /// Adds source(0) ... source(count - 1), in every bit position, to the number whose bit p is
  /// planes[p].
  template <class Source>
  static void count(std::size_t count, const Source& source, std::span<Vector> planes) {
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
      for (std::size_t p = 0; p < planes.rows(); ++p) sums[p] = Vector{};
      count(in.rows(), ColumnSource{in, at}, {sums.data(), planes.rows()});
      for (std::size_t p = 0; p < planes.rows(); ++p) {
        write(bytes(planes[p].words().data()) + at, sums[p], size - at);
      }
    }
  }
};

}  // namespace polycirc::detail
