#pragma once

#include "model/budget.hpp"
#include "model/footprint.hpp"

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

/// True if pins can compare the bytes of the row as they are. Otherwise the codes are first
/// gathered into an array.
bool reads_row_directly(const Footprint& footprint);

/// All that the C could take, with no costs yet.
std::vector<CodePlan> forms_of_code(const Footprint& footprint);
/// The pieces of the C in that form.
Bill bill_for_code(const Footprint& n, const CodePlan& plan, Processor processor);

/// The fastest form within the limits, or failing that the one that passes them least. Without a
/// limit on flash or instructions it is a loop. The cost includes all that the footprint has.
CodePlan plan_code(const Footprint& footprint, const CodeLimits& limits);

}  // namespace polycirc::host
