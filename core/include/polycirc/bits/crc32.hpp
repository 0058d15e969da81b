#pragma once

#include <cstdint>
#include <span>

namespace polycirc {

/// The CRC-32 of IEEE 802.3 and zlib. To continue one, pass the result so far as `previous`.
[[nodiscard]] std::uint32_t crc32(std::span<const std::uint8_t> bytes, std::uint32_t previous = 0);

}  // namespace polycirc
