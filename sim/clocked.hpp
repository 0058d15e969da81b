#pragma once

#include <verilated.h>

#include <cstdint>

#include "Vtop.h"

#if VM_TRACE
#include <verilated_vcd_c.h>
#endif

namespace polycirc::sim {

/// The Verilated design, its clock and its trace. Registers start with junk, as in a chip whose
/// reset is all that can be relied on.
class Clocked {
 public:
  Clocked() : top_(with_junk(context_)) {
#if VM_TRACE
    top_.trace(&trace_, 99);
    trace_.open("trace.vcd");
#endif
  }

  Vtop* operator->() {
    return &top_;
  }
  [[nodiscard]] std::uint64_t clock() const {
    return half_periods_ / 2;
  }

  /// Lets the inputs take effect while `clock_pin` is low. Outputs then show what the edge will
  /// see.
  void settle(CData& clock_pin) {
    step(clock_pin, 0);
  }
  void rise(CData& clock_pin) {
    step(clock_pin, 1);
  }

  /// Writes out what the trace holds so far.
  void flush() {  // NOLINT(readability-convert-member-functions-to-static): not when tracing
#if VM_TRACE
    trace_.flush();
#endif
  }

 private:
  static VerilatedContext* with_junk(VerilatedContext& context) {
    constexpr int random_values = 2;
    context.randSeed(1);
    context.randReset(random_values);
    context.traceEverOn(VM_TRACE != 0);
    return &context;
  }

  void step(CData& clock_pin, CData level) {
    clock_pin = level;
    top_.eval();
#if VM_TRACE
    trace_.dump(half_periods_);
#endif
    ++half_periods_;
  }

  VerilatedContext context_;
  Vtop top_;
#if VM_TRACE
  VerilatedVcdC trace_;
#endif
  std::uint64_t half_periods_ = 0;
};

}  // namespace polycirc::sim
