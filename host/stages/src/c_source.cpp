#include "stages/c_source.hpp"

#include "stages/answers.hpp"

namespace polycirc::host {

void CSource::add_stages() {
  for (const StagePointer& each : stages_of(model)) {
    stage = each.get();
    stage->write_c(*this);
  }
  if (!before_encoder.empty()) values.add("MEASURING_ROW", before_encoder);
  // The C has a function for these whether or not they are a stage, apart from what classifies.
  if (model.result_count() > model.class_count() || !calibration_of(model)) return;
  const StagePointer probabilities = stage_named("probabilities");
  stage = probabilities.get();
  stage->write_c(*this);
}

void CSource::add_step(const std::string& members) {
  const std::string& prefix = stage->origin.prefix;
  values.flag("steps");
  values.add("STREAM_MEMBERS", fmt::format("  struct {{\n{}  }} {};\n", members, prefix));
  values.add("STEPS",
             std::exchange(before_encoder, {}) +
                 fmt::format("  row = {}_step(stream, row);\n  if (!row) return 0;\n", prefix));
}

}  // namespace polycirc::host
