#include <array>

#include "firmware/register.hpp"

extern "C" {
extern char stack_top;
[[noreturn]] void firmware_main();

[[noreturn]] void reset() {
  firmware_main();
}
}

namespace {

/// A fault restarts the device rather than leave it deaf.
[[noreturn]] void restart() {
  constexpr polycirc::platform::Register application_interrupt_and_reset_control{0xE000ED0C};
  application_interrupt_and_reset_control.write(0x05FA0004);  // the key, and SYSRESETREQ
  for (;;) asm volatile("dsb");
}

/// No interrupt is ever enabled, and the other faults escalate to HardFault.
struct VectorTable {
  void* initial_stack;
  std::array<void (*)(), 3> reset_nmi_and_hard_fault;
};

[[gnu::section(".start"), gnu::used]] constexpr VectorTable vectors = {&stack_top,
                                                                       {reset, restart, restart}};

}  // namespace
