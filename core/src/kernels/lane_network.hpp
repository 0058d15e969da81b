#pragma once

// The table network's inner loops, written once for every kernel. See lane_bits.hpp for `Lanes`.

#include "kernels/lane_bits.hpp"

namespace polycirc::detail {

template <class Lanes>
struct LaneNetwork {
  using Bits = LaneBits<Lanes>;
  using Element = typename Bits::Element;
  using Vector = typename Bits::Vector;
  using Tile = typename Bits::Tile;
  static_assert(sizeof(Vector) <= sizeof(Slice));
  static_assert(std::bit_width(limits::tables) <= Bits::element_bits);

  /// Gives the outputs of one class's tables.
  template <unsigned fan_in>
  struct TableSource {
    const SlicedTable* tables;
    const Slice* inputs;

    Vector operator()(std::size_t index) const {
      const SlicedTable& table = tables[index];
      const Vector a = Bits::read(&inputs[table.pins[0]]);
      const Vector b = Bits::read(&inputs[table.pins[1]]);
      // Indexed by truth table. An initialiser list would make GCC clear the whole array first,
      // which takes longer than everything else here.
      std::array<Vector, 16> functions;
      functions[0b0000] = Vector{};
      functions[0b0010] = a & ~b;
      functions[0b0100] = b & ~a;
      functions[0b0110] = a ^ b;
      functions[0b1000] = a & b;
      functions[0b1010] = a;
      functions[0b1100] = b;
      functions[0b1110] = a | b;
#pragma GCC unroll 8
      for (std::size_t even = 0; even < 16; even += 2) functions[15 - even] = ~functions[even];
      return polynomial<fan_in - 2>(table, functions, 0);
    }

    /// Horner's rule in the highest of `variables` pins.
    template <unsigned variables>
    [[nodiscard, gnu::always_inline]] Vector polynomial(const SlicedTable& table,
                                                        const std::array<Vector, 16>& functions,
                                                        std::size_t first) const {
      if constexpr (variables == 0) {
        return functions[table.coefficients[first]];
      } else {
        constexpr std::size_t half = 1U << (variables - 1);
        const Vector pin = Bits::read(&inputs[table.pins[variables + 1]]);
        return polynomial<variables - 1>(table, functions, first) ^
               (pin & polynomial<variables - 1>(table, functions, first + half));
      }
    }
  };

  template <unsigned fan_in = limits::max_fan_in>
  static void count_votes(const SlicedNetwork& network, std::span<const SlicedTable> tables,
                          std::span<Vector> score) {
    if constexpr (fan_in > limits::min_fan_in) {
      if (network.fan_in < fan_in) return count_votes<fan_in - 1>(network, tables, score);
    }
    Bits::count(tables.size(), TableSource<fan_in>{tables.data(), network.inputs.data()}, score);
  }

  /// Turns bit planes back into one number a row. It overwrites them.
  static void unslice(Tile& planes, std::size_t rows, std::uint32_t* out, std::size_t stride) {
    Bits::transpose_tile(planes);
    for (std::size_t row = 0; row < rows; ++row) {
      out[row * stride] = static_cast<std::uint32_t>(load<Element>(Bits::element_of(planes, row)));
    }
  }

  static void slice_inputs(const SlicedNetwork& network, ConstBitMatrix rows) {
    Tile tile;
    for (std::size_t first = 0; first < rows.columns(); first += Bits::element_bits) {
      Bits::slice_columns(rows, first, tile);
      for (std::size_t c = 0; c < tile.size(); ++c)
        Bits::write(&network.inputs[first + c], tile[c]);
    }
  }

  static void classify_block(const SlicedNetwork& network, ConstBitMatrix rows,
                             std::uint32_t* classes, std::uint32_t* scores) {
    slice_inputs(network, rows);
    const std::size_t class_count = network.class_sizes.size();
    Tile score{};
    Tile best{};
    Tile winner{};
    std::size_t first = 0;
    for (std::size_t c = 0; c < class_count; ++c) {
      count_votes(network, network.tables.subspan(first, network.class_sizes[c]),
                  {score.data(), network.score_bits});
      first += network.class_sizes[c];

      Vector leads{};  // strictly, so that the lowest class keeps a tie
      for (std::size_t p = 0; p < network.score_bits; ++p) {
        leads ^= (leads ^ score[p]) & (score[p] ^ best[p]);
      }
      for (std::size_t p = 0; p < network.score_bits; ++p) best[p] ^= (best[p] ^ score[p]) & leads;
      for (std::size_t p = 0; (c >> p) != 0; ++p) {
        winner[p] = ((c >> p) & 1U) != 0 ? winner[p] | leads : winner[p] & ~leads;
      }
      if (scores != nullptr) {
        Tile planes = score;
        unslice(planes, rows.rows(), scores + c, class_count);
      }
    }
    unslice(winner, rows.rows(), classes, 1);
  }

  static void classify(const SlicedNetwork& network, ConstBitMatrix rows, std::uint32_t* classes,
                       std::uint32_t* scores) {
    for (std::size_t row = 0; row < rows.rows(); row += Bits::vector_bits) {
      classify_block(network, rows.slice(row, std::min(Bits::vector_bits, rows.rows() - row)),
                     classes + row,
                     scores == nullptr ? nullptr : scores + row * network.class_sizes.size());
    }
  }

  // The compiler vectorises these two for whichever instruction set `Lanes` stands for.

  static void add_credits(std::span<std::int16_t> credits, const std::uint8_t* __restrict bits,
                          int sign) {
    const auto step = static_cast<std::int16_t>(sign);
    for (std::size_t i = 0; i < credits.size(); ++i) {
      credits[i] = static_cast<std::int16_t>(credits[i] + step * bits[i]);
    }
  }

  static std::int16_t lower_credits(std::span<std::int16_t> credits, std::int16_t amount,
                                    std::int16_t floor) {
    std::int16_t highest = floor;
    for (std::int16_t& credit : credits) {
      const auto lowered = static_cast<std::int16_t>(credit - amount);
      credit = lowered > floor ? lowered : floor;
      highest = credit > highest ? credit : highest;
    }
    return highest;
  }
};

template <class Lanes>
constexpr KernelTable make_kernel_table(std::string_view name) {
  return {.name = name,
          .popcount = LaneBits<Lanes>::popcount,
          .bit_and = LaneBits<Lanes>::template combine<false>,
          .bit_xor = LaneBits<Lanes>::template combine<true>,
          .transpose = LaneBits<Lanes>::transpose,
          .count_columns = LaneBits<Lanes>::count_columns,
          .classify = LaneNetwork<Lanes>::classify,
          .add_credits = LaneNetwork<Lanes>::add_credits,
          .lower_credits = LaneNetwork<Lanes>::lower_credits};
}

}  // namespace polycirc::detail
