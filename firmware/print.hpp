#pragma once

#include <cstdint>
#include <string_view>

#include "firmware/platform.hpp"

// Plain text on the UART, for images that do not speak the serial protocol.

namespace polycirc::firmware {

inline void print(std::string_view text) {
  for (const char c : text) platform::send(static_cast<std::uint8_t>(c));
}

inline void print(std::uint32_t number) {
  std::uint32_t place = 1;
  while (number / place >= 10) place *= 10;
  for (; place > 0; place /= 10)
    platform::send(static_cast<std::uint8_t>('0' + number / place % 10));
}

}  // namespace polycirc::firmware
