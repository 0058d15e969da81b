// Stands in for a board's USB serial chip: standard input goes to the top level's RX pin, bit by
// bit, and what its TX pin sends comes out on standard output.

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <memory>

#include "clocked.hpp"

namespace polycirc::sim {
namespace {

class UartBench {
 public:
  void run() {
    constexpr int startup_clocks = 1024;
    board_->uart_rx_i = 1;
    for (int i = 0; i < startup_clocks; ++i) tick();

    std::array<std::uint8_t, 4096> bytes{};
    for (;;) {
      // Time stands still once the board has been quiet for longer than any request takes.
      pollfd input{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
      if (::poll(&input, 1, board_.clock() - last_activity_ > QUIET_CLOCKS ? -1 : 0) <= 0) {
        for (int bit = 0; bit < 10; ++bit) drive(true);
        continue;
      }
      const ssize_t count = ::read(STDIN_FILENO, bytes.data(), bytes.size());
      if (count <= 0) return;
      for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i) send(bytes[i]);
    }
  }

 private:
  void send(std::uint8_t byte) {
    drive(false);
    for (unsigned bit = 0; bit < 8; ++bit) drive(((byte >> bit) & 1U) != 0);
    drive(true);
    last_activity_ = board_.clock();
  }

  void drive(bool level) {
    board_->uart_rx_i = level ? 1 : 0;
    for (int i = 0; i < CLOCKS_PER_BIT; ++i) {
      tick();
      listen();
    }
  }

  void tick() {
    board_.settle(board_->clock_i);
    board_.rise(board_->clock_i);
  }

  /// Samples the middle of each bit.
  void listen() {
    const unsigned level = board_->uart_tx_o;
    if (frame_clock_ == 0 && level != 0) return;
    last_activity_ = board_.clock();
    if (frame_clock_++ % CLOCKS_PER_BIT != CLOCKS_PER_BIT / 2) return;
    if (frame_clock_ < 9 * CLOCKS_PER_BIT) {
      incoming_ = static_cast<std::uint8_t>((incoming_ >> 1) | (level << 7));
      return;
    }
    frame_clock_ = 0;
    board_.flush();
    if (level != 0 && ::write(STDOUT_FILENO, &incoming_, 1) != 1) std::_Exit(EXIT_FAILURE);
  }

  Clocked board_;
  std::uint64_t last_activity_ = 0;
  int frame_clock_ = 0;
  std::uint8_t incoming_ = 0;
};

}  // namespace
}  // namespace polycirc::sim

int main() {
  std::make_unique<polycirc::sim::UartBench>()->run();
}
