#pragma once

#include <cstddef>

#include "polycirc/link/protocol.hpp"
#include "polycirc/signal/front_end.hpp"
#include "polycirc/stages/runner.hpp"

namespace polycirc::firmware {

/// The RAM for a request and for running it, none of which outlasts the request. The host sizes
/// images with this too.
inline std::size_t scratch_bytes(const Pipeline& model) {
  return Runner::bytes_needed(model) + link::request_buffer_bytes(model.row_bytes());
}

/// The RAM in which pushed samples gather, from one request to the next.
inline std::size_t stream_bytes(const Pipeline& model) {
  return FrontEnd::of(model) ? model.row_bytes() : 0;
}

}  // namespace polycirc::firmware
