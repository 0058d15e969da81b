#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "polycirc/bits/bit_span.hpp"
#include "polycirc/bits/kernel.hpp"
#include "polycirc/status.hpp"

namespace polycirc {

[[nodiscard]] std::size_t popcount(Kernel kernel, ConstBitSpan bits);

/// `out` may be the same span as `a` or `b`. All three have one size.
Status bit_and(Kernel kernel, ConstBitSpan a, ConstBitSpan b, BitSpan out);
Status bit_xor(Kernel kernel, ConstBitSpan a, ConstBitSpan b, BitSpan out);

/// out[c][r] = in[r][c]. The two must not overlap.
Status transpose(Kernel kernel, ConstBitMatrix in, BitMatrix out);

/// Bit-sliced counting: planes[p][c] becomes bit p of the number of ones in column c.
/// `planes` has `std::bit_width(in.rows())` rows.
Status count_columns(Kernel kernel, ConstBitMatrix in, BitMatrix planes);

/// Converts between packed bits and one byte, 0 or 1, for each bit.
Status unpack(ConstBitSpan bits, std::span<std::uint8_t> bytes);
Status pack(Kernel kernel, std::span<const std::uint8_t> bytes, BitSpan bits);

}  // namespace polycirc
