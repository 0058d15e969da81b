#pragma once

#include "model/bill.hpp"
#include "model/footprint.hpp"

namespace polycirc::host {

/// Which of a model's Verilog is meant.
struct LogicForm {
  Fabric fabric = Fabric::xc7;
  /// The top level of a board, with its UART, in place of the core.
  bool on_board = false;
  /// The tables that a learner visits each clock.
  unsigned lanes = 0;
};

/// The shape of a RAM.
struct Memory {
  std::uint64_t words = 0;
  std::uint64_t width = 0;
};

/// All that the design has. Those that are small enough go into LUTs, and the rest into block RAM.
std::vector<Memory> memories_of(const Footprint& n, const LogicForm& form);
Bill bill_for_logic(const Footprint& n, const LogicForm& form);

}  // namespace polycirc::host
