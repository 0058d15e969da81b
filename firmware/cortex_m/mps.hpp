#pragma once

// The platform of Arm's MPS prototyping boards. A board's one source file defines `mps::uart_base`
// and `mps::uart_clock_hz` and then includes this. Their code memory is RAM, so the store survives
// a reset but not a loss of power.

#include <algorithm>

#include "firmware/cortex_m/system_timer.hpp"
#include "firmware/platform.hpp"

// NOLINTBEGIN(misc-definitions-in-headers)
namespace polycirc::platform {

/// The CMSDK APB UART.
namespace uart {
constexpr Register data{mps::uart_base};
constexpr Register state{mps::uart_base + 0x04};
constexpr Register control{mps::uart_base + 0x08};
constexpr Register divider{mps::uart_base + 0x10};
constexpr std::uint32_t transmitter_full = 1;
constexpr std::uint32_t receiver_full = 2;
constexpr std::uint32_t both_enabled = 3;
}  // namespace uart

void start() {
  uart::divider.write(mps::uart_clock_hz / 115'200);
  uart::control.write(uart::both_enabled);
  (void)uart::data.read();
}

std::uint8_t receive() {
  uart::state.wait_for_any(uart::receiver_full);
  return static_cast<std::uint8_t>(uart::data.read());
}

void send(std::uint8_t byte) {
  uart::state.wait_for_none(uart::transmitter_full);
  uart::data.write(byte);
}

void start_timer() {
  system_timer::start();
}

std::uint32_t read_timer() {
  return system_timer::read();
}

std::size_t erase_page(const std::uint8_t* page) {
  constexpr std::size_t page_bytes = 1024;
  std::fill_n(const_cast<std::uint8_t*>(page), page_bytes, 0xFF);
  return page_bytes;
}

void program_word(const std::uint8_t* place, std::uint32_t word) {
  Register(place).write(word);
}

}  // namespace polycirc::platform
// NOLINTEND(misc-definitions-in-headers)
