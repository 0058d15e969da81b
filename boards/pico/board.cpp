// Registers are as in the Pico SDK's hardware_regs for the RP2040. One core runs, at 125 MHz.

#include "firmware/cortex_m/system_timer.hpp"
#include "firmware/platform.hpp"
#include "flash.hpp"

namespace polycirc::platform {
namespace {

constexpr std::uint32_t clock_hz = 125'000'000;

namespace resets {
constexpr Register held{0x4000C000};
constexpr Register done{0x4000C008};
constexpr std::uint32_t pins = 1U << 5 | 1U << 8;
constexpr std::uint32_t pll = 1U << 12;
constexpr std::uint32_t uart = 1U << 22;

void restart(std::uint32_t blocks) {
  held.set(blocks);
  held.change(blocks, 0);
  while ((done.read() & blocks) != blocks) continue;
}
}  // namespace resets

namespace crystal {
constexpr Register control{0x40024000};
constexpr Register status{0x40024004};
constexpr Register start_delay{0x4002400C};
constexpr std::uint32_t enabled_up_to_15_mhz = 0xFABU << 12 | 0xAA0;
constexpr std::uint32_t stable = 1U << 31;
constexpr std::uint32_t one_millisecond = 47;  // in units of 256 cycles
}  // namespace crystal

namespace pll {
constexpr Register status{0x40028000};
constexpr Register powered_down{0x40028004};
constexpr Register multiplier{0x40028008};
constexpr Register dividers{0x4002800C};
constexpr std::uint32_t locked = 1U << 31;
constexpr std::uint32_t oscillator = 1U << 0 | 1U << 5;
constexpr std::uint32_t output = 1U << 3;
}  // namespace pll

namespace clocks {
constexpr Register system{0x4000803C};
constexpr Register system_selected{0x40008044};
constexpr Register peripherals{0x40008048};
constexpr std::uint32_t reference = 0;
constexpr std::uint32_t from_pll = 1;
constexpr std::uint32_t enabled_from_system = 1U << 11;

void run_system_from(std::uint32_t source) {
  system.write(source);
  system_selected.wait_for_any(1U << source);
}
}  // namespace clocks

// GP0 sends, and GP1 receives.
namespace pins {
constexpr Register tx_function{0x40014004};
constexpr Register rx_function{0x4001400C};
constexpr Register rx_pad{0x4001C008};
constexpr std::uint32_t uart = 2;
constexpr std::uint32_t pull_down = 1U << 2;
constexpr std::uint32_t pull_up = 1U << 3;
}  // namespace pins

namespace uart {
constexpr Register data{0x40034000};
constexpr Register flags{0x40034018};
constexpr Register whole_divider{0x40034024};
constexpr Register fractional_divider{0x40034028};
constexpr Register format{0x4003402C};
constexpr Register control{0x40034030};
constexpr std::uint32_t receiver_empty = 1U << 4;
constexpr std::uint32_t transmitter_full = 1U << 5;
constexpr std::uint32_t eight_bits_with_queues = 0x70;
constexpr std::uint32_t all_enabled = 0x301;
}  // namespace uart

bool took_last_change = true;

/// The address travels highest byte first.
std::uint32_t addressed(std::uint32_t command, const std::uint8_t* place) {
  const auto address =
      static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(place) - flash::window);
  return command | __builtin_bswap32(address);
}

void start_clocks() {
  crystal::start_delay.write(6 * crystal::one_millisecond);
  crystal::control.write(crystal::enabled_up_to_15_mhz);
  crystal::status.wait_for_any(crystal::stable);

  // After a fault the core is still on the PLL, which must not be changed under it.
  clocks::run_system_from(clocks::reference);
  resets::restart(resets::pll);
  pll::multiplier.write(125);  // from 12 MHz to 1,500
  pll::powered_down.change(pll::oscillator, 0);
  pll::status.wait_for_any(pll::locked);
  pll::dividers.write(6U << 16 | 2U << 12);
  pll::powered_down.change(pll::output, 0);
  clocks::run_system_from(clocks::from_pll);
  clocks::peripherals.write(clocks::enabled_from_system);
}

}  // namespace

void start() {
  start_clocks();
  resets::restart(resets::pins | resets::uart);

  constexpr std::uint32_t sixty_fourths = (4 * clock_hz + 115'200 / 2) / 115'200;
  uart::whole_divider.write(sixty_fourths / 64);
  uart::fractional_divider.write(sixty_fourths % 64);
  uart::format.write(uart::eight_bits_with_queues);  // which also puts the divider into effect
  uart::control.write(uart::all_enabled);
  pins::rx_pad.change(pins::pull_down, pins::pull_up);  // so that an open line is idle
  pins::tx_function.write(pins::uart);
  pins::rx_function.write(pins::uart);
}

std::uint8_t receive() {
  uart::flags.wait_for_none(uart::receiver_empty);
  return static_cast<std::uint8_t>(uart::data.read());
}

void send(std::uint8_t byte) {
  uart::flags.wait_for_none(uart::transmitter_full);
  uart::data.write(byte);
}

void start_timer() {
  system_timer::start();
}

std::uint32_t read_timer() {
  return system_timer::read();
}

std::size_t erase_page(const std::uint8_t* page) {
  constexpr std::uint32_t erase_sector = 0x20;
  took_last_change = flash::change(addressed(erase_sector, page), 0, 4);
  return 4096;
}

void program_word(const std::uint8_t* place, std::uint32_t word) {
  constexpr std::uint32_t program_page = 0x02;
  took_last_change = flash::change(addressed(program_page, place), word, 8);
}

bool flash_refused() {
  return !took_last_change;
}

}  // namespace polycirc::platform
