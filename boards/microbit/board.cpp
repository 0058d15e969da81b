#include <cstdint>

// P0.24 and P0.25 go to the interface chip, which is the USB serial port.
namespace polycirc::platform::nrf {
constexpr int series = 51;
constexpr std::uint32_t tx_pin = 24;
constexpr std::uint32_t rx_pin = 25;
}  // namespace polycirc::platform::nrf

#include "firmware/cortex_m/nrf.hpp"
