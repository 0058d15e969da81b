#pragma once

#include "firmware/register.hpp"

namespace polycirc::platform {

/// Resets the whole chip.
[[noreturn]] inline void restart() {
  constexpr Register application_interrupt_and_reset_control{0xE000ED0C};
  application_interrupt_and_reset_control.write(0x05FA0004);  // the key, and SYSRESETREQ
  for (;;) asm volatile("dsb");
}

}  // namespace polycirc::platform
