#pragma once

// The platform of ST's STM32F4, with registers as in STM32F40x.svd and stm32f411xe.h. The chip
// stays on the 16 MHz internal oscillator that it starts with, where flash needs no wait states.
//
// A board's one source file defines these in `stm32f4`, and then includes this: `usart_base`; its
// bit `usart_clock_bit` in the register at `usart_clock_register`; and the `port` ('A' and so on),
// `tx_pin`, `rx_pin` and `alternate_function` of its pins, which are among the port's first eight.

#include "firmware/cortex_m/system_timer.hpp"
#include "firmware/platform.hpp"

// NOLINTBEGIN(misc-definitions-in-headers)
namespace polycirc::platform {

constexpr std::uint32_t clock_hz = 16'000'000;

namespace clocks {
constexpr Register ports{0x40023830};
constexpr Register usart{stm32f4::usart_clock_register};
}  // namespace clocks

namespace port {
static_assert(stm32f4::tx_pin < 8 && stm32f4::rx_pin < 8);
constexpr std::uint32_t index = stm32f4::port - 'A';
constexpr Register mode{0x40020000 + 0x400 * index};
constexpr Register pull{0x4002000C + 0x400 * index};
constexpr Register function{0x40020020 + 0x400 * index};
constexpr std::uint32_t alternate = 2;
constexpr std::uint32_t up = 1;

/// `value` in the fields of both pins, which are `bits` wide.
consteval std::uint32_t both(std::uint32_t value, unsigned bits) {
  return value << (bits * stm32f4::tx_pin) | value << (bits * stm32f4::rx_pin);
}
}  // namespace port

namespace usart {
constexpr Register status{stm32f4::usart_base};
constexpr Register data{stm32f4::usart_base + 0x04};
constexpr Register divider{stm32f4::usart_base + 0x08};
constexpr Register control{stm32f4::usart_base + 0x0C};
constexpr std::uint32_t byte_received = 1U << 5;
constexpr std::uint32_t may_send = 1U << 7;
constexpr std::uint32_t all_enabled = (1U << 13) | (1U << 3) | (1U << 2);
}  // namespace usart

namespace flash {
constexpr Register key{0x40023C04};
constexpr Register status{0x40023C0C};
constexpr Register control{0x40023C10};
constexpr std::uint32_t errors = 0xF2;  // of operation, protection, alignment, width and sequence
constexpr std::uint32_t busy = 1U << 16;
constexpr std::uint32_t program = 1U << 0;
constexpr std::uint32_t erase_sector = 1U << 1;
constexpr unsigned sector_shift = 3;
constexpr std::uint32_t by_words = 2U << 8;  // needs a supply of 2.7 V, and the board's is 3.3
constexpr std::uint32_t begin = 1U << 16;
constexpr std::uint32_t lock = 1U << 31;

void unlock(std::uint32_t operation) {
  if ((control.read() & lock) != 0) {  // a key out of turn locks it until a reset
    key.write(0x45670123);
    key.write(0xCDEF89AB);
  }
  status.write(errors);
  control.write(by_words | operation);
}

void finish() {
  asm volatile("dsb" ::: "memory");  // the write has to reach the controller before `busy` is read
  status.wait_for_none(busy);
  control.write(lock);
}
}  // namespace flash

void start() {
  clocks::ports.set(1U << port::index);
  clocks::usart.set(1U << stm32f4::usart_clock_bit);
  (void)clocks::usart.read();  // a peripheral wakes a few cycles after its clock

  port::function.change(port::both(0xF, 4), port::both(stm32f4::alternate_function, 4));
  port::pull.change(port::both(3, 2), port::both(port::up, 2));  // so that an open line is idle
  port::mode.change(port::both(3, 2), port::both(port::alternate, 2));
  usart::divider.write((clock_hz + 115'200 / 2) / 115'200);
  usart::control.write(usart::all_enabled);
}

std::uint8_t receive() {
  usart::status.wait_for_any(usart::byte_received);
  return static_cast<std::uint8_t>(usart::data.read());  // which also clears an overrun
}

void send(std::uint8_t byte) {
  usart::status.wait_for_any(usart::may_send);
  usart::data.write(byte);
}

void start_timer() {
  system_timer::start();
}

std::uint32_t read_timer() {
  return system_timer::read();
}

std::size_t erase_page(const std::uint8_t* page) {
  // Five small sectors fill the first 128 KiB. The store is among the large ones after them.
  constexpr std::uint32_t sector_bytes = 128 * 1024;
  const auto offset =
      static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(page) - 0x08000000);
  flash::unlock(flash::erase_sector | ((4 + offset / sector_bytes) << flash::sector_shift));
  flash::control.set(flash::begin);
  flash::finish();
  return sector_bytes;
}

void program_word(const std::uint8_t* place, std::uint32_t word) {
  flash::unlock(flash::program);
  Register(place).write(word);
  flash::finish();
}

bool flash_refused() {
  return (flash::status.read() & flash::errors) != 0;  // they stay until the next `unlock`
}

}  // namespace polycirc::platform
// NOLINTEND(misc-definitions-in-headers)
