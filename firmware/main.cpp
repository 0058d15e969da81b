#include "firmware/device.hpp"
#include "firmware/platform.hpp"
#include "firmware/runtime.hpp"

// From sections.ld.
// NOLINTBEGIN(modernize-avoid-c-arrays)
extern "C" const std::uint8_t model_start[], model_end[];
extern "C" std::byte scratch_start[], scratch_end[];
// NOLINTEND(modernize-avoid-c-arrays)

void polycirc::firmware::run(std::span<std::byte> free_memory) {
  Device device({+model_start, +model_end}, {+scratch_start, +scratch_end}, free_memory);
  for (;;) device.receive(platform::receive());
}
