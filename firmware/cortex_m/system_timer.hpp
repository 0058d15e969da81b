#pragma once

#include "firmware/register.hpp"

/// SysTick as a stopwatch of processor cycles. It wraps after 2^24 of them.
namespace polycirc::platform::system_timer {

inline constexpr Register control{0xE000E010};
inline constexpr Register reload{0xE000E014};
inline constexpr Register value{0xE000E018};
inline constexpr std::uint32_t mask = 0xFFFFFF;

inline void start() {
  constexpr std::uint32_t enabled_on_processor_clock = 0b101;
  reload.write(mask);
  value.write(0);
  control.write(enabled_on_processor_clock);
}

inline std::uint32_t read() {
  return (0 - value.read()) & mask;  // it counts down
}

}  // namespace polycirc::platform::system_timer
