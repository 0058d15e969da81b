#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "engine/microphone.hpp"

// The chips around a board's engine. Each is given its pins once in every clock of the engine's,
// and returns the level that it drives.

namespace polycirc::sim {

/// An SPI flash that starts in deep power-down, as an iCE40 leaves it. It knows only how to wake,
/// which takes 30 us, and how to read. All but its `contents` is erased.
class SpiFlash {
 public:
  SpiFlash(std::vector<std::uint8_t> contents, std::uint32_t first_address, std::uint64_t clock_hz)
      : contents_(std::move(contents)),
        first_address_(first_address),
        waking_clocks_(clock_hz * 30 / 1'000'000) {}

  bool tick(bool select_n, bool clock, bool data) {
    const bool was_high = std::exchange(clock_, clock);
    if (select_n) {
      is_woken_ = is_woken_ || (bits_ == 8 && command_ == 0xAB);
      if (is_woken_ && waking_clocks_ > 0) --waking_clocks_;
      bits_ = command_ = 0;
      return out_ = true;
    }
    if (clock && !was_high && bits_++ < 32) command_ = command_ << 1 | (data ? 1 : 0);
    if (!clock && was_high && bits_ >= 32 && command_ >> 24 == 0x03 && waking_clocks_ == 0) {
      const std::uint32_t at = (command_ & 0xFF'FFFF) + (bits_ - 32) / 8 - first_address_;
      out_ = at >= contents_.size() || (contents_[at] >> (7 - bits_ % 8) & 1) != 0;
    }
    return out_;
  }

 private:
  std::vector<std::uint8_t> contents_;
  std::uint32_t first_address_;
  std::uint64_t waking_clocks_;
  std::uint32_t bits_ = 0;
  std::uint32_t command_ = 0;
  bool is_woken_ = false;
  bool clock_ = false;
  bool out_ = true;
};

/// A MEMS microphone on the left channel. It hears nothing while it wakes, and fails for good if a
/// period of its clock is under 312 ns, which is the INMP441's limit.
class Microphone {
 public:
  /// `pdm_bits` are those of a sample, or zero for I2S.
  Microphone(unsigned pdm_bits, std::uint64_t clock_hz)
      : pdm_bits_(pdm_bits), least_period_((clock_hz * 312 + 999'999'999) / 1'000'000'000) {}

  /// Of 24 bits. It is taken as the next sample begins.
  std::optional<std::int32_t> coming;

  bool tick(bool clock, bool select) {
    const bool was_high = std::exchange(clock_, clock);
    ++since_rise_;
    if (clock && !was_high) {
      has_failed_ = has_failed_ || std::exchange(since_rise_, 0) < least_period_;
      if (pdm_bits_ == 0 && std::exchange(select_, select) && !select) begin_sample();
      is_due_ = true;
    } else if (!clock && std::exchange(is_due_, false)) {
      if (pdm_bits_ > 0 && bit_ % pdm_bits_ == 0) begin_sample();
      // After its 24 bits, an I2S line is anyone's.
      out_ =
          pdm_bits_ > 0 ? modulator_.next(sound_) : bit_ >= 24 || (sound_ >> (23 - bit_) & 1) != 0;
      ++bit_;
    }
    return out_ && !has_failed_;
  }

 private:
  void begin_sample() {
    bit_ = 0;
    sound_ = samples_++ < engine::waking_samples ? 0 : std::exchange(coming, {}).value_or(0);
  }

  unsigned pdm_bits_;
  std::uint64_t least_period_;
  std::uint64_t since_rise_ = least_period_;
  std::uint64_t samples_ = 0;
  engine::Modulator modulator_;
  std::int32_t sound_ = 0;
  unsigned bit_ = 0;
  bool clock_ = false;
  bool select_ = true;
  bool is_due_ = true;
  bool has_failed_ = false;
  bool out_ = false;
};

}  // namespace polycirc::sim
