#pragma once

#include <cstdint>

#include "model/bill.hpp"
#include "polycirc/signal/front_end.hpp"

namespace polycirc::host {

/// What a front end takes, or a part of one.
struct FrontEndCost {
  /// Of its C. What is run is one hop or one recording, and the RAM includes the stream's state.
  Bill code = {};
  /// Of its Verilog.
  Bill logic = {};
  /// For our firmware and our top levels: a row, its section of the file and its working memory.
  Framing framing = {};
  std::uint64_t file_bytes = 0;
  std::uint64_t work_bytes = 0;
  /// Verilog has no spectrogram.
  bool is_spectral = false;
};

/// The most of its work that a measure shares with another.
enum class Sharing : std::uint8_t { nothing, spectrogram, series, filter };
Sharing sharing_between(const Measure& a, const Measure& b);

/// About what one more measure adds, but for RAM.
FrontEndCost cost_of(const FrontEnd& front_end, const Measure& measure, Sharing sharing);
FrontEndCost cost_of(const FrontEnd& front_end);

/// Of a call that stores a sample and gives no answer. The first of a hop also `moves` the overlap.
Bill bill_for_push(const Framing& framing, bool moves);

}  // namespace polycirc::host
