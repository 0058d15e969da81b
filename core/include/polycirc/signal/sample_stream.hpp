#pragma once

#include <cstdint>
#include <span>

#include "polycirc/signal/front_end.hpp"

namespace polycirc {

/// Gathers samples, as they come, into the rows that `Runner::run` takes. A program that has no use
/// for the rows themselves can give the samples to `Runner::step`.
class SampleStream {
 public:
  /// `row` has `framing.row_bytes()`, and must outlive it.
  SampleStream(const Framing& framing, std::span<std::uint8_t> row);

  /// Takes `sample_bytes()`. Returns true if that completes a window, which `row()` is until the
  /// next call. A whole recording's samples past the capacity are left out, and counted.
  bool push(std::span<const std::uint8_t> sample);
  /// Ends a recording, so that no window crosses this point. Returns true if `row()` is now a whole
  /// recording: never for windows, or for no samples.
  bool finish();

  /// Those of the recording that `finish` last ended for which there was no room.
  [[nodiscard]] std::uint32_t left_out() const { return left_out_; }
  [[nodiscard]] Row row() const { return row_; }
  [[nodiscard]] std::uint32_t sample_bytes() const { return framing_.sample_bytes(); }

 private:
  Framing framing_;
  std::span<std::uint8_t> row_;
  /// Below zero while it skips what lies between two windows.
  std::int32_t samples_ = 0;
  std::uint32_t left_out_ = 0;
};

}  // namespace polycirc
