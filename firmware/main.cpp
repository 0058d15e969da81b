// What runs after a processor's start-up code has given it a stack.

#include <cstddef>
#include <cstdint>
#include <span>

#include "firmware/device.hpp"
#include "firmware/platform.hpp"

// From sections.ld. Only their addresses mean anything.
// NOLINTBEGIN(modernize-avoid-c-arrays)
extern "C" {
extern const std::byte data_load_start[];
extern std::byte data_start[], data_end[], bss_start[], bss_end[], free_start[], free_end[];
extern const std::uint8_t model_start[], model_end[];
}
// NOLINTEND(modernize-avoid-c-arrays)

extern "C" [[noreturn]] void firmware_main() {
  const std::byte* initial = data_load_start;
  for (std::byte& byte : std::span(+data_start, +data_end)) byte = *initial++;
  for (std::byte& byte : std::span(+bss_start, +bss_end)) byte = std::byte{0};

  polycirc::platform::start();
  polycirc::firmware::Device device({+model_start, +model_end}, {+free_start, +free_end});
  for (;;) device.receive(polycirc::platform::receive());
}
