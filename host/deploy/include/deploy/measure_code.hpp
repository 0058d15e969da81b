#pragma once

#include "emit/c_export.hpp"

namespace polycirc::host {

struct MeasuredCode {
  /// What the bounds cover. The instructions are the most that any of the rows took.
  CodeCost cost;
  std::size_t rows = 0;
  /// Instructions of one push that gives no answer, as in `bill_for_push`. Zero if there is none.
  std::uint64_t storing_push = 0;
  std::uint64_t moving_push = 0;
  /// Those of a detector's block of pushes, while its gate is closed.
  std::uint64_t resting_block = 0;
};

/// Compiles a model's C at -Os for the limits' processor, and runs it under QEMU on rows that are
/// meant to be slow. It fails if an answer is not the host's.
MeasuredCode measure_code(const Model& model, CExportOptions options);

}  // namespace polycirc::host
