#pragma once

#include "model/code_plan.hpp"
#include "text/templates.hpp"

namespace polycirc::host {

/// What the RAM that an export needs depends on, besides the model.
struct RamUse {
  const Footprint& footprint;
  CodePlan plan;
  /// Zero unless it learns.
  std::size_t state_bytes = 0;
  /// What the sketch keeps of a cell, or zero if there is no sketch.
  std::size_t word_bytes = 0;
};

/// Sets the numbers of bytes that the generated code compares with an AVR's RAM.
void set_avr_ram(const Model& model, const RamUse& use, text::Templates& values);

}  // namespace polycirc::host
