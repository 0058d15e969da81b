#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace polycirc::sim {

/// Stands in for a board's USB serial chip, bit by bit. `tick(rx)` gives the board one clock with
/// its RX pin at that level, and returns the level of its TX pin.
template <class Tick>
class UartLine {
 public:
  /// Waits for the board to come out of its own reset.
  UartLine(Tick tick, unsigned clocks_per_bit)
      : tick_(std::move(tick)), clocks_per_bit_(clocks_per_bit) {
    constexpr int startup_clocks = 1024;
    for (int i = 0; i < startup_clocks; ++i) tick_(true);
  }

  void send(std::uint8_t byte) {
    drive(false);
    for (unsigned bit = 0; bit < 8; ++bit) drive(((byte >> bit) & 1U) != 0);
    drive(true);
    quiet_clocks_ = 0;
  }

  /// Lets a bit's time pass.
  void idle() { drive(true); }
  /// Since either side last sent anything.
  [[nodiscard]] std::uint64_t quiet_clocks() const { return quiet_clocks_; }

  /// What the board has sent. The caller empties it.
  std::vector<std::uint8_t> received;

 private:
  void drive(bool level) {
    for (unsigned i = 0; i < clocks_per_bit_; ++i) listen(tick_(level));
  }

  /// Samples the middle of each bit.
  void listen(bool level) {
    ++quiet_clocks_;
    if (frame_clock_ == 0 && level) return;
    quiet_clocks_ = 0;
    if (frame_clock_++ % clocks_per_bit_ != clocks_per_bit_ / 2) return;
    if (frame_clock_ < 9 * clocks_per_bit_) {
      incoming_ = static_cast<std::uint8_t>((incoming_ >> 1) | (level ? 0x80 : 0));
      return;
    }
    frame_clock_ = 0;
    if (level) received.push_back(incoming_);
  }

  Tick tick_;
  unsigned clocks_per_bit_;
  std::uint64_t quiet_clocks_ = 0;
  unsigned frame_clock_ = 0;
  std::uint8_t incoming_ = 0;
};

}  // namespace polycirc::sim
