#pragma once

#include <array>
#include <cstdint>

#include "model/budget.hpp"
#include "polycirc/signal/front_end.hpp"

namespace polycirc::host {

/// Bounds on a front end, or on a part of one.
struct FrontEndCost {
  /// Of its C, for each `Processor`. The instructions are those of one hop or one recording, and
  /// the RAM includes the stream's state.
  std::array<CodeCost, 3> code = {};
  /// Of its Verilog.
  std::uint64_t luts = 0;
  std::uint64_t flip_flops = 0;
  /// For our firmware and our top levels: a row, its section of the file and its working memory.
  Framing framing = {};
  std::uint64_t file_bytes = 0;
  std::uint64_t work_bytes = 0;
  /// Verilog has no spectrogram.
  bool is_spectral = false;

  [[nodiscard]] const CodeCost& on(Processor processor) const {
    return code.at(static_cast<std::size_t>(processor));
  }
};

/// The most of its work that a measure shares with another.
enum class Sharing : std::uint8_t { nothing, spectrogram, series, filter };
Sharing sharing_between(const Measure& a, const Measure& b);

/// What one more measure adds, but for RAM.
FrontEndCost cost_of(const FrontEnd& front_end, const Measure& measure, Sharing sharing);
FrontEndCost cost_of(const FrontEnd& front_end);

/// Of a call that stores a sample and gives no answer. The first of a hop also `moves` the overlap.
std::uint64_t push_instructions(const Framing& framing, Processor processor, bool moves);

}  // namespace polycirc::host
