#pragma once

#include <cstdint>

// What a board supplies. They are plain functions, chosen at link time, so that the same device
// logic runs in tests on a PC and its stack use can be worked out from the call graph.

namespace polycirc::platform {

/// Sets up clocks, pins and the UART.
void start();

/// Waits for a byte.
std::uint8_t receive();
void send(std::uint8_t byte);

void start_timer();
/// Clock cycles since `start_timer`.
std::uint32_t read_timer();

}  // namespace polycirc::platform
