#include <cmath>

#include "arrays.hpp"
#include "c_source.hpp"
#include "polycirc/stages/heads.hpp"
#include "support/error.hpp"

namespace polycirc::host {

void add_decision_to_c(CSource& source) {
  source.after_tables += source.values.fill("decision.c");
}

/// The C always has a function for these, apart from what classifies.
void add_probabilities_to_c(CSource& /*source*/) {}

void add_alarm_to_c(CSource& source) {
  source.after_tables += source.values.fill("alarm.c");
}

void add_number_to_c(CSource& source) {
  const NumberHead head = head_of<NumberHead>(source.model).value();
  if (std::abs(head.exponent) > 100)
    throw InputError("this model's numbers are beyond the range of a float. Change their unit.");
  const auto literal = [](double value) { return fmt::format("{:.8e}f", value); };
  source.values.set("OFFSET_FLOAT", literal(static_cast<double>(head.offset)))
      .set("STEP_FLOAT", literal(std::ldexp(1, -head.exponent)))
      .set("STEPS_FLOAT", literal(std::ldexp(1, head.exponent)));
  source.after_tables += "  answer = scores[0];\n";
}

void set_probabilities(const Model& model, text::Templates& values) {
  const std::optional<ProbabilityHead> head = head_of<ProbabilityHead>(model);
  if (!head) return;
  values.flag("probabilities")
      .set("SHARPNESS", head->sharpness)
      .set("REACH", head->reach())
      .set("OCTAVE_ARRAY", array_of("OCTAVE", 16, power_of_half));
}

}  // namespace polycirc::host
