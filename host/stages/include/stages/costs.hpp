#pragma once

#include "stages/footprint.hpp"

// What a whole model takes: the bills of its stages, and of what surrounds them. All are estimates,
// on the safe side, of what the tools will find.

namespace polycirc::host {

/// The form that a model's C takes, and what that costs. Only wide tables have a choice.
struct CodePlan {
  /// An entry of more words is added by a loop, into sums in memory.
  static constexpr std::uint32_t most_unrolled_words = 2;

  /// A statement for each table, in place of a loop over arrays of pins.
  bool straight = false;
  /// As in `WeightLayout`. Each entry is added into so many sums. Before those can overflow, they
  /// are emptied into `total_phases` totals, which never do.
  unsigned phases = 0;
  unsigned total_phases = 0;
  CodeCost cost = {};
};

/// Which of a model's C is meant.
struct CodeForm {
  Processor processor = Processor::thumb2;
  CodePlan plan = {};
  /// The inputs that a stage takes for each answer.
  std::uint64_t steps = 1;
};

/// Which of a model's Verilog is meant.
struct LogicForm {
  Fabric fabric = Fabric::xc7;
  /// The top level of a board, with its UART, in place of the core.
  bool on_board = false;
  /// The tables that a learner visits each clock.
  unsigned lanes = 0;
};

/// All that the C could take, with no costs yet.
std::vector<CodePlan> forms_of_code(const Footprint& footprint);
/// The pieces of the C in that form.
Bill bill_for_code(const Footprint& n, const CodePlan& plan, Processor processor);
/// Those that run for so many samples while the model's gate is closed.
Bill bill_at_rest(const Footprint& n, std::uint64_t samples);

/// The fastest form within the limits, or failing that the one that passes them least. Without a
/// limit on flash or instructions it is a loop. The cost includes all that the footprint has.
CodePlan plan_code(const Footprint& footprint, const CodeLimits& limits);

/// With the lanes that a learner has by default.
LogicForm usual_form(const Footprint& n, Fabric fabric, bool on_board);
Bill bill_for_logic(const Footprint& n, const LogicForm& form);

/// With our firmware or top level around it, as `build` makes it. Empty if it cannot be made.
std::vector<Cost> costs_on_board(const Footprint& footprint, const Budget& board);

}  // namespace polycirc::host
