// What runs after a processor's start-up code has given it a stack.

#include "firmware/runtime.hpp"

#include "firmware/platform.hpp"

// From sections.ld. Only their addresses mean anything.
// NOLINTBEGIN(modernize-avoid-c-arrays)
extern "C" {
extern const std::byte data_load_start[];
extern std::byte data_start[], data_end[], bss_start[], bss_end[], free_start[], free_end[];
extern const std::uint8_t store_start[], store_end[];
}
// NOLINTEND(modernize-avoid-c-arrays)

std::span<const std::uint8_t> polycirc::platform::store_area() {
  return {+store_start, +store_end};
}

extern "C" [[noreturn]] void firmware_main() {
  const std::byte* initial = data_load_start;
  for (std::byte& byte : std::span(+data_start, +data_end)) byte = *initial++;
  for (std::byte& byte : std::span(+bss_start, +bss_end)) byte = std::byte{0};
  polycirc::platform::start();
  polycirc::firmware::run({+free_start, +free_end});
}
