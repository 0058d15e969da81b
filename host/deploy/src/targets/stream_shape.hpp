#pragma once

#include "polycirc/signal/front_end.hpp"
#include "sim/transfers.hpp"

namespace polycirc::host {

inline sim::StreamShape stream_shape(const Pipeline& model) {
  const std::optional<Framing> framing = framing_of(model);
  return {model.step_bytes(), framing ? framing->capacity : 1, model.hop()};
}

}  // namespace polycirc::host
