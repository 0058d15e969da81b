#include <fmt/ranges.h>

#include "generator.hpp"
#include "polycirc/stages/heads.hpp"

namespace polycirc::hw {
namespace {

/// A head that takes no clock, and changes only the answer's field.
void add_combinational_head(Generation& g, const std::string& stage, const std::string& answer) {
  for (TopLevel* const top : {&g.row_top, &g.byte_top}) {
    text::Templates values = g.giving_results(*top, stage);
    top->body += values.flag(stage)
                     .flag("learns_alarm", stage == "alarm" && g.options.learner)
                     .set("ANSWER", answer)
                     .fill("head_instance.v");
  }
}

}  // namespace

void add_decision_to_verilog(Generation& generation) {
  const std::int32_t lead = head_of<DecisionHead>(generation.model).value().least_lead;
  generation.values.set("START_0", std::max(lead, 0)).set("START_1", std::max(-lead, 0));
  generation.add_library_module("_decision");
  add_combinational_head(generation, "decision", "");
}

void add_probabilities_to_verilog(Generation& generation) {
  const Model& model = generation.model;
  const ProbabilityHead head = head_of<ProbabilityHead>(model, ProbabilityHead::stage_tag).value();
  std::vector<std::string> octave;
  for (std::uint32_t step = 16; step-- > 0;)
    octave.push_back(fmt::format("32'd{}", power_of_half(step)));
  generation.values.flag("probabilities")
      .set("RESULT_BITS", generation.design.field_bits * (model.result_count() + 1))
      .set("SHARPNESS", head.sharpness)
      .set("REACH", head.reach())
      .set("OCTAVE",
           fmt::format("        {},\n        {}", fmt::join(std::span(octave).first(8), ", "),
                       fmt::join(std::span(octave).last(8), ", ")));
  generation.add_library_module("_probabilities");
  generation.count_apart("probabilities", "_probabilities");
  for (TopLevel* const top : {&generation.row_top, &generation.byte_top}) {
    const text::Templates values = generation.giving_results(*top, "rated");
    top->body += values.fill("probabilities_instance.v");
  }

  // For each class two products, a quotient of 16 bits, and eight steps between them.
  const unsigned factor_bits = std::max(17U, generation.network.score_bits() + 1);
  const unsigned clocks = model.class_count() * (2 * factor_bits + 16 + 8) + 1;
  Design& design = generation.design;
  design.latency_clocks += clocks;
  design.clocks_per_row = clocks + design.clocks_per_row;
}

void add_alarm_to_verilog(Generation& generation) {
  const std::uint32_t threshold = head_of<AlarmHead>(generation.model).value().state.threshold();
  add_combinational_head(generation, "alarm",
                         threshold >= generation.network.highest_score()
                             ? "16'd0"
                             : fmt::format("15'd0, score > 16'd{}", threshold));
}

void add_number_to_verilog(Generation& generation) {
  add_combinational_head(generation, "number", "score");
}

}  // namespace polycirc::hw
