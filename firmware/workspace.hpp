#pragma once

#include <cstddef>

#include "polycirc/link/protocol.hpp"
#include "polycirc/stages/runner.hpp"

namespace polycirc::firmware {

/// The RAM that a model needs. The host sizes images with this too.
struct Workspace {
  Workspace(const Pipeline& model, bool learns) {
    Arena opened;
    Arena work;
    static_cast<void>(Runner::create(model, opened, work));
    scratch_bytes = work.bytes_needed() + link::request_buffer_bytes(model.row_bytes());
    lasting_bytes = model.state_bytes() + opened.bytes_needed() +
                    (learns ? LearningRunner::bytes_needed(model) : 0);
  }

  /// For a request and for running it, none of which outlasts the request.
  std::size_t scratch_bytes;
  /// For the stream, the opened stages and the counters.
  std::size_t lasting_bytes;
};

}  // namespace polycirc::firmware
