#pragma once

#include <string>

#include "polycirc/image/model.hpp"
#include "stages/costs.hpp"
#include "support/files.hpp"

namespace polycirc::host {

struct CExportOptions {
  /// As `text::c_file_stem` gives. Every name starts with it, so several models can share a
  /// program.
  std::string name = "classifier";
  /// The model must then have a learning state.
  bool learner = false;
  /// They decide the form of the code, which is refused if none is within them.
  CodeLimits limits = {};
  /// The limits are only remembered from training, so code that passes them just gets a warning.
  bool only_warns = false;
  /// The form to take, whatever the limits, once it has been chosen.
  std::optional<CodePlan> plan = {};
};

/// The plan in the options, or else the best within their limits.
CodePlan plan_c(const Model& model, const CExportOptions& options);

/// NAME.h, NAME.c, NAME_fields.c, NAME_reals.c and a page, NAME.md. Probabilities, and the numbers
/// of a regression, are in NAME_head.c.
FileSet export_c(const Model& model, const CExportOptions& options);
/// The same as an Arduino and PlatformIO library, with a reader of CSV and an example sketch.
FileSet export_arduino(const Model& model, const CExportOptions& options);

}  // namespace polycirc::host
