#pragma once

// One plain table on many rows, written once for every kernel. See lane_bits.hpp for `Lanes`.

#include "kernels/lane_bits.hpp"

namespace polycirc::detail {

/// The vectors of the input bits lie `stride` bytes apart.
template <class Lanes, unsigned fan_in, std::size_t stride>
struct LaneTable {
  using Bits = LaneBits<Lanes>;
  using Vector = typename Bits::Vector;

  [[gnu::always_inline]] static Vector output(const SlicedTable& table,
                                              const std::uint8_t* inputs) {
    const Vector a = Bits::read(inputs + table.pins[0] * stride);
    const Vector b = Bits::read(inputs + table.pins[1] * stride);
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
    return polynomial<fan_in - 2>(table, inputs, functions, 0);
  }

  /// Horner's rule in the highest of `variables` pins.
  template <unsigned variables>
  [[nodiscard, gnu::always_inline]] static Vector polynomial(
      const SlicedTable& table, const std::uint8_t* inputs, const std::array<Vector, 16>& functions,
      std::size_t first) {
    if constexpr (variables == 0) {
      return functions[table.coefficients[first]];
    } else {
      constexpr std::size_t half = 1U << (variables - 1);
      return Bits::add_product(polynomial<variables - 1>(table, inputs, functions, first),
                               Bits::read(inputs + table.pins[variables + 1] * stride),
                               polynomial<variables - 1>(table, inputs, functions, first + half));
    }
  }
};

}  // namespace polycirc::detail
