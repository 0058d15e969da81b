#pragma once

// The RP2040 runs from a serial flash chip. This sets that up at start, and changes the flash.

#include <array>
#include <cstdint>

#include "firmware/register.hpp"

namespace polycirc::platform::flash {

constexpr std::uint32_t window = 0x10000000;

namespace serial {
constexpr std::uint32_t format = 0x18000000;
constexpr std::uint32_t frames = 0x18000004;
constexpr std::uint32_t enable = 0x18000008;
constexpr std::uint32_t divider = 0x18000014;
constexpr Register status{0x18000028};
constexpr Register data{0x18000060};
constexpr std::uint32_t read_command = 0x180000F4;
constexpr std::uint32_t byte_received = 1U << 3;
constexpr std::uint32_t exchange_bytes = 7U << 16;
constexpr std::uint32_t read_words = 31U << 16 | 3U << 8;
/// Command 03 and a 24-bit address, on one wire. Every chip has it, and it leaves the chip ready
/// for any other command.
constexpr std::uint32_t plain_read = 0x03U << 24 | 2U << 8 | 6U << 2;
}  // namespace serial

/// The first 256 bytes of flash. The ROM copies them to RAM, and runs them if the checksum is
/// right. They are data here, and not assembly, so that the compiler can work that checksum out.
struct BootStage {
  struct Write {
    std::uint32_t address;
    std::uint32_t value;
  };
  static constexpr std::uint16_t write_count = 7;

  std::array<std::uint16_t, 10> code = {
      0xA004,                //       adr   r0, writes
      0x2300 | write_count,  //       movs  r3, #write_count
      0xC806,                // next: ldmia r0!, {r1, r2}
      0x600A,                //       str   r2, [r1]
      0x3B01,                //       subs  r3, #1
      0xD1FB,                //       bne   next
      0xCA03,                //       ldmia r2!, {r0, r1}  the last value is the vector table
      0x4685,                //       mov   sp, r0
      0x4708,                //       bx    r1
  };
  std::array<Write, write_count> writes = {{
      {serial::enable, 0},
      {serial::divider, 4},  // 31 MHz, where the Pico's W25Q16JV allows 50 for this command
      {serial::format, serial::read_words},
      {serial::read_command, serial::plain_read},
      {serial::frames, 0},
      {serial::enable, 1},
      {0xE000ED08, window + 256},  // VTOR
  }};
  std::array<std::uint8_t, 252 - sizeof code - sizeof writes> padding = {};
  std::uint32_t checksum = 0;
};

/// With its CRC-32/MPEG-2.
consteval BootStage sealed(BootStage stage) {
  const auto bytes = __builtin_bit_cast(std::array<std::uint8_t, 256>, stage);
  std::uint32_t crc = 0xFFFFFFFF;
  for (std::size_t at = 0; at < 252; ++at) {
    crc ^= std::uint32_t{bytes[at]} << 24;
    for (int bit = 0; bit < 8; ++bit) crc = crc << 1 ^ (crc >> 31) * 0x04C11DB7;
  }
  stage.checksum = crc;
  return stage;
}

[[gnu::section(".boot"), gnu::used]] constexpr BootStage boot_stage = sealed({});

// While the flash is being changed nothing can be read from it, so all that follows runs from RAM.

[[gnu::always_inline]] inline void set_format(std::uint32_t format) {
  Register(serial::enable).write(0);
  Register(serial::format).write(format);
  Register(serial::enable).write(1);
}

/// The controller would end a command whenever it had no byte to send, so the pin is held by hand.
[[gnu::always_inline]] inline void drive_select(std::uint32_t level) {
  constexpr Register select_pin{0x4001800C};
  select_pin.write(level << 8);
  (void)select_pin.read();  // waits for the write to cross to the slower bus
}

/// Sends the `count` lowest bytes of `head` and then `tail`, lowest first. Returns the last reply.
[[gnu::section(".code_in_ram"), gnu::noinline]] static std::uint32_t command(std::uint32_t head,
                                                                             std::uint32_t tail,
                                                                             int count) {
  constexpr std::uint32_t low = 2;
  constexpr std::uint32_t high = 3;
  std::uint32_t reply = 0;
  drive_select(low);
  for (; count > 0; --count, head = head >> 8 | tail << 24, tail >>= 8) {
    serial::data.write(head & 0xFF);
    serial::status.wait_for_any(serial::byte_received);
    reply = serial::data.read();
  }
  drive_select(high);
  return reply;
}

/// Runs a command that erases or programs. False if the chip did not take it.
[[gnu::section(".code_in_ram"), gnu::noinline]] static bool change(std::uint32_t head,
                                                                   std::uint32_t tail, int count) {
  constexpr std::uint32_t allow_writing = 0x06;
  constexpr std::uint32_t read_status = 0x05;
  constexpr std::uint32_t in_progress = 1;
  constexpr std::uint32_t write_latch = 2;
  constexpr std::uint32_t by_the_controller = 0;
  constexpr Register flush_cache{0x14000004};

  set_format(serial::exchange_bytes);
  command(allow_writing, 0, 1);
  const std::uint32_t before = command(read_status, 0, 2);
  command(head, tail, count);
  std::uint32_t after = in_progress;
  while ((after & in_progress) != 0) after = command(read_status, 0, 2);
  drive_select(by_the_controller);
  set_format(serial::read_words);
  flush_cache.write(1);
  (void)flush_cache.read();  // which waits until it is done
  return (before & write_latch) != 0 && (after & write_latch) == 0;
}

}  // namespace polycirc::platform::flash
