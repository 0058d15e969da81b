#pragma once

#include "stages/costs.hpp"
#include "text/c_arrays.hpp"

namespace polycirc::host {

/// A model's C, as its stages write it in turn. They add to the gaps in the templates of
/// host/emit, such as `{{?STAGES}}` for arrays and functions.
struct CSource {
  void add_stages();

  [[nodiscard]] text::Templates scope() const { return stage->scope(values); }
  /// Adds one of host/emit's templates, for code that several kinds use.
  void add_helper(const std::string& file) { values.add("STAGES", values.fill(file)); }
  /// Adds a stage that has state. That is `members`, as `stream->PREFIX`. The stage defines
  /// `PREFIX_step(stream, input)`, which returns its output or null.
  void add_step(const std::string& members);

  const Model& model;
  /// Every public name starts with it.
  std::string name;
  /// A learner's has its counters.
  Footprint footprint;
  CodeForm form;
  /// What the stages and the whole export share.
  text::Templates values;
  /// All that the model takes on an AVR.
  std::uint64_t avr_ram_bytes = 0;

  /// Statements before the encoder, which point `row` at what it is to read.
  std::string before_encoder = {};
  const HostStage* stage = nullptr;
};

}  // namespace polycirc::host
