#pragma once

#include <cstddef>

#include "polycirc/circuit/builder.hpp"
#include "polycirc/models/encoder.hpp"
#include "polycirc/models/table_network.hpp"

// A model as polynomial circuits. These define what every kernel, firmware and generated design
// must compute. Numbers are least significant bit first. Each function takes
// `circuit_bytes<S>(size)` of the arena, where `size` comes from the function before it.

namespace polycirc {

[[nodiscard]] CircuitSize lowered_size(const Encoder& encoder);
/// From the bits of a row, in byte order, to the network's input bits.
Result<Circuit<Z2>> lower(const Encoder& encoder, Arena& arena);

[[nodiscard]] CircuitSize lowered_size(const TableNetwork& network);
/// From the input bits to `score_bits()` for each class, then `class_bits()` for the winner.
Result<Circuit<Z2>> lower(const TableNetwork& network, Arena& arena);

[[nodiscard]] CircuitSize table_polynomial_size(const TableNetwork& network);
/// Any network of this shape as one circuit over the integers, whose reverse derivative trains it.
/// A table is its multilinear polynomial, a pin is the sum of s_f * x_f for one-hot weights s, and
/// a score is a sum. A sliding table is copied for each position, with the same parameters.
///
/// Its inputs are the tables' weights, then every pin's selector, then the input bits. Its
/// outputs are the scores. It has pins * bits inputs, so it suits only small networks.
Result<Circuit<Integers>> table_polynomial(const TableNetwork& network, Arena& arena);

}  // namespace polycirc
