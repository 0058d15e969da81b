#include <cstdint>

// UART 0, which is the board's first serial port.
namespace polycirc::platform::mps {
constexpr std::uintptr_t uart_base = 0x40004000;
constexpr std::uint32_t uart_clock_hz = 25'000'000;
}  // namespace polycirc::platform::mps

#include "firmware/cortex_m/mps.hpp"
