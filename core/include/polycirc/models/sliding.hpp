#pragma once

#include <cstdint>
#include <span>

#include "polycirc/models/table_network.hpp"

// The kernel that devices run for sliding tables. With the rows stacked, a pin's bits at all its
// positions are eight neighbouring bytes, so a table is worked out at 32 positions at once.

namespace polycirc {

/// Gives each byte of `InputBits` the seven bits below its own in its column, as bits 1 to 7.
void stack_rows(const Slide& slide, std::span<std::uint8_t> bits);

/// As `TableNetwork::classify`, which is its reference. The sizes must be right.
std::uint32_t classify_stacked(const TableNetwork& network, std::span<const std::uint8_t> stacked,
                               std::span<std::uint32_t> scores);

/// As a device classifies with any tables. If they slide, it stacks the rows of `bits` first.
std::uint32_t classify_in_place(const TableNetwork& network, std::span<std::uint8_t> bits,
                                std::span<std::uint32_t> scores);

/// Bit a is set if a table's pins spell a at some position. The rows may be stacked or not.
[[nodiscard]] std::uint64_t addresses_met(const TableNetwork& network, std::uint32_t table,
                                          std::span<const std::uint8_t> bits);

}  // namespace polycirc
