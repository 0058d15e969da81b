// A head that answers class 0 unless the winner has as many votes as its section says.

#include "stages/stage.hpp"

namespace polycirc::detail {

Status open_quorum(Opening& opening) {
  opening.stage.input_bytes = opening.stage.output_bytes = 4 * opening.model.class_count();
  opening.opened = opening.stage.section.data();
  return opening.stage.section.size() == 4 ? Status::ok : Status::malformed;
}

bool step_quorum(Signals& signals) {
  if (signals.scores[signals.class_index] < load<std::uint32_t>(signals.opened))
    signals.class_index = 0;
  return true;
}

}  // namespace polycirc::detail
