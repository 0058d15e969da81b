#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "polycirc/arena.hpp"
#include "polycirc/image/model.hpp"
#include "polycirc/link/protocol.hpp"
#include "polycirc/models/counter_optimiser.hpp"

namespace polycirc::firmware {

/// The RAM that a model needs on a device. The host sizes images with this too.
struct Workspace {
  static Workspace take(const Model& model, Arena& arena) {
    return {.scores = arena.take<std::uint32_t>(model.network().class_count()),
            .request =
                arena.take<std::uint8_t>(link::request_buffer_bytes(model.encoder().row_bytes())),
            .bits = arena.take<std::uint8_t>(model.encoder().bit_count())};
  }

  /// For all of the above, none of which outlasts a request.
  static std::size_t scratch_bytes(const Model& model) {
    Arena meter;
    take(model, meter);
    return meter.bytes_needed();
  }

  /// For the counters, if the model has a learning state.
  static std::size_t learner_bytes(const Model& model) {
    if (!model.learning_state()) return 0;
    return CounterOptimiser::bytes_needed(model.network().table_count(), model.network().fan_in(),
                                          model.learning_state()->format);
  }

  std::span<std::uint32_t> scores;
  std::span<std::uint8_t> request;
  std::span<std::uint8_t> bits;
};

}  // namespace polycirc::firmware
