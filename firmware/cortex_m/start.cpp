#include <array>

#include "firmware/cortex_m/restart.hpp"

extern "C" {
extern char stack_top;
[[noreturn]] void firmware_main();

[[noreturn]] void reset() {
  firmware_main();
}
}

namespace {

// A fault restarts the device rather than leave it deaf.
using polycirc::platform::restart;

/// No interrupt is ever enabled, and the other faults escalate to HardFault. The first of them has
/// its entry all the same: a micro:bit v2 takes an image with none of them for a v1's, and refuses
/// it.
struct VectorTable {
  void* initial_stack;
  std::array<void (*)(), 4> reset_nmi_and_faults;
};

[[gnu::section(".start"), gnu::used]] constexpr VectorTable vectors = {
    &stack_top, {reset, restart, restart, restart}};

}  // namespace
