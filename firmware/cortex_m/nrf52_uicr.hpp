#pragma once

// The settings that an nRF52 keeps in its user registers, the UICR. Flashing may erase them, and
// the chip reads them only at a reset. The registers are as in nrf52833.svd and nrf52840.svd.

#include <array>
#include <cstdint>

#include "firmware/register.hpp"

namespace polycirc::platform::uicr {

constexpr Register part_number{0x10000100};
/// Four characters, such as AAF0, the first in the highest byte. The third is the chip's revision.
constexpr Register build_code{0x10000104};
constexpr std::array<Register, 2> reset_pin_selects = {Register{0x10001200}, Register{0x10001204}};
constexpr Register access_port_protection{0x10001208};
/// The firmware's half of that protection, which each reset closes again.
constexpr Register protection_disable{0x40000558};

constexpr std::uint32_t erased = 0xFFFFFFFF;
constexpr std::uint32_t unprotected = 0x5A;

/// From some revision on, a part's debug port is locked unless both halves say `unprotected`. In
/// earlier chips that same word would lock it. The revisions are those that pyOCD lists.
inline bool locks_by_default() {
  struct FirstToLock {
    std::uint32_t part;
    std::uint8_t revision;
  };
  static constexpr std::array<FirstToLock, 4> firsts = {
      {{0x52820, 'D'}, {0x52832, 'G'}, {0x52833, 'B'}, {0x52840, 'F'}}};
  const auto revision = static_cast<std::uint8_t>(build_code.read() >> 8);
  for (const FirstToLock& first : firsts) {
    if (first.part == part_number.read()) return revision >= first.revision && revision <= 'Z';
  }
  return false;
}

}  // namespace polycirc::platform::uicr
