#pragma once

#include "polycirc/signal/front_end.hpp"
#include "sim/transfers.hpp"

namespace polycirc::host {

inline sim::StreamShape stream_shape(const Pipeline& model) {
  const std::optional<FrontEnd> front_end = FrontEnd::of(model);
  if (!front_end) return {model.row_bytes()};
  const Framing& framing = front_end->framing;
  return {framing.sample_bytes(), framing.capacity, framing.hop};
}

}  // namespace polycirc::host
