#pragma once

// The platform of Nordic's nRF51 and nRF52, with registers as in nrf51.svd, nrf52833.svd and
// nrf52840.svd. A board's one source file defines `nrf::series`, `nrf::tx_pin` and `nrf::rx_pin`,
// and then includes this. The pins of port 1 count from 32. An nRF52 with a reset button also
// defines POLYCIRC_NRF_RESET_PIN.

#include "firmware/cortex_m/nrf52_uicr.hpp"
#include "firmware/cortex_m/restart.hpp"
#include "firmware/cortex_m/system_timer.hpp"
#include "firmware/platform.hpp"

// NOLINTBEGIN(misc-definitions-in-headers)
namespace polycirc::platform {

namespace clock {
constexpr Register start_crystal{0x40000000};
constexpr Register crystal_started{0x40000100};
}  // namespace clock

namespace gpio {
constexpr std::uint32_t port_of(std::uint32_t pin) {
  return 0x50000000 + 0x300 * (pin / 32);
}
constexpr Register set_output(std::uint32_t pin) {
  return Register{port_of(pin) + 0x508};
}
constexpr Register pin_configuration(std::uint32_t pin) {
  return Register{port_of(pin) + 0x700 + 4 * (pin % 32)};
}
constexpr std::uint32_t as_output = 0x3;
constexpr std::uint32_t as_input_with_pull_up = 0xC;
}  // namespace gpio

namespace uart {
constexpr Register start_receiver{0x40002000};
constexpr Register start_transmitter{0x40002008};
constexpr Register byte_received{0x40002108};
constexpr Register byte_sent{0x4000211C};
constexpr Register enable{0x40002500};
constexpr Register tx_pin{0x4000250C};
constexpr Register rx_pin{0x40002514};
constexpr Register received{0x40002518};
constexpr Register to_send{0x4000251C};
constexpr Register baud_rate{0x40002524};
constexpr std::uint32_t enabled = 4;
constexpr std::uint32_t baud_115200 = 0x01D7E000;
}  // namespace uart

// The nRF51 has no SysTick.
namespace timer {
constexpr Register start{0x40008000};
constexpr Register clear{0x4000800C};
constexpr Register capture{0x40008040};
constexpr Register bit_mode{0x40008508};
constexpr Register prescaler{0x40008510};
constexpr Register captured{0x40008540};
constexpr std::uint32_t bits_32 = 3;
}  // namespace timer

// The processor waits by itself while the flash is busy.
namespace flash {
constexpr Register ready{0x4001E400};
constexpr Register mode{0x4001E504};
constexpr Register erase{0x4001E508};
constexpr Register instruction_cache{0x4001E540};
constexpr std::uint32_t reading = 0;
constexpr std::uint32_t writing = 1;
constexpr std::uint32_t erasing = 2;
constexpr std::size_t page_bytes = nrf::series == 51 ? 1024 : 4096;

void change(std::uint32_t new_mode, Register place, std::uint32_t word) {
  mode.write(new_mode);
  ready.wait_for_any(1);
  place.write(word);
  ready.wait_for_any(1);
  mode.write(reading);
}
}  // namespace flash

namespace uicr {
/// Sets a register unless the user has. Returns whether it changed, so a fault is no endless reset.
bool set_if_erased(Register place, std::uint32_t word) {
  if (place.read() != erased) return false;
  flash::change(flash::writing, place, word);
  return place.read() == word;
}

/// Keeps the debug port open, and connects the reset button.
void apply() {
  bool changed = false;
  if (locks_by_default()) {
    changed = set_if_erased(access_port_protection, unprotected);
    protection_disable.write(access_port_protection.read());
  }
#ifdef POLYCIRC_NRF_RESET_PIN
  for (const Register select : reset_pin_selects)
    changed |= set_if_erased(select, POLYCIRC_NRF_RESET_PIN);
#endif
  if (changed) restart();
}
}  // namespace uicr

void start() {
  if constexpr (nrf::series == 52) uicr::apply();

  // The RC oscillator is not accurate enough for a UART.
  clock::start_crystal.write(1);
  clock::crystal_started.wait_for_any(1);

  gpio::set_output(nrf::tx_pin).write(1U << (nrf::tx_pin % 32));
  gpio::pin_configuration(nrf::tx_pin).write(gpio::as_output);
  gpio::pin_configuration(nrf::rx_pin).write(gpio::as_input_with_pull_up);
  uart::tx_pin.write(nrf::tx_pin);
  uart::rx_pin.write(nrf::rx_pin);
  uart::baud_rate.write(uart::baud_115200);
  uart::enable.write(uart::enabled);
  uart::start_transmitter.write(1);
  uart::start_receiver.write(1);

  if constexpr (nrf::series == 51) {
    timer::bit_mode.write(timer::bits_32);
    timer::prescaler.write(0);
    timer::start.write(1);
  } else {
    flash::instruction_cache.write(1);
  }
}

std::uint8_t receive() {
  uart::byte_received.wait_for_any(1);
  uart::byte_received.write(0);  // before the read, which may raise it again at once
  return static_cast<std::uint8_t>(uart::received.read());
}

void send(std::uint8_t byte) {
  uart::byte_sent.write(0);
  uart::to_send.write(byte);
  uart::byte_sent.wait_for_any(1);
}

void start_timer() {
  if constexpr (nrf::series == 51) {
    timer::clear.write(1);
  } else {
    system_timer::start();
  }
}

std::uint32_t read_timer() {
  if constexpr (nrf::series != 51) return system_timer::read();
  timer::capture.write(1);
  return timer::captured.read();
}

std::size_t erase_page(const std::uint8_t* page) {
  flash::change(flash::erasing, flash::erase,
                static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(page)));
  return flash::page_bytes;
}

void program_word(const std::uint8_t* place, std::uint32_t word) {
  flash::change(flash::writing, Register(place), word);
}

}  // namespace polycirc::platform
// NOLINTEND(misc-definitions-in-headers)
