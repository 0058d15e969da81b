#include <cstdint>

// P0.06 and P1.08 go to the interface chip, which is the USB serial port.
namespace polycirc::platform::nrf {
constexpr int series = 52;
constexpr std::uint32_t tx_pin = 6;
constexpr std::uint32_t rx_pin = 32 + 8;
}  // namespace polycirc::platform::nrf

#define POLYCIRC_NRF_RESET_PIN 18

#include "firmware/cortex_m/nrf.hpp"
