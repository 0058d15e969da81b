#include "polycirc/bits/crc32.hpp"

#include <array>

namespace polycirc {
namespace {

/// Four bits at a time: 64 bytes of flash, where the usual table takes 1,024.
constexpr std::array<std::uint32_t, 16> nibble_remainders = [] {
  constexpr std::uint32_t reflected_polynomial = 0xEDB88320;
  std::array<std::uint32_t, 16> table{};
  for (std::uint32_t nibble = 0; nibble < table.size(); ++nibble) {
    std::uint32_t remainder = nibble;
    for (int bit = 0; bit < 4; ++bit) {
      remainder = (remainder >> 1) ^ ((remainder & 1U) * reflected_polynomial);
    }
    table[nibble] = remainder;
  }
  return table;
}();

}  // namespace

std::uint32_t crc32(std::span<const std::uint8_t> bytes, std::uint32_t previous) {
  std::uint32_t remainder = ~previous;
  for (const std::uint8_t byte : bytes) {
    remainder ^= byte;
    remainder = (remainder >> 4) ^ nibble_remainders[remainder & 0x0FU];
    remainder = (remainder >> 4) ^ nibble_remainders[remainder & 0x0FU];
  }
  return ~remainder;
}

}  // namespace polycirc
