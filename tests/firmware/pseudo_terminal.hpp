#pragma once

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <thread>

#include "tests/firmware/simulated_board.hpp"
#include "tests/support/checks.hpp"

namespace polycirc::test {

/// Serves a simulated board on a pseudo-terminal, which is a serial port as far as a program knows.
class PseudoTerminal {
 public:
  explicit PseudoTerminal(SimulatedBoard& board)
      : master_(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)) {
    REQUIRE((::grantpt(master_.get()) == 0 && ::unlockpt(master_.get()) == 0));
    held_open_ = host::Descriptor(::open(path().c_str(), O_RDWR | O_NOCTTY | O_CLOEXEC));
    server_ = std::jthread([this, &board](const std::stop_token& stop) {
      while (!stop.stop_requested()) relay(board);
    });
  }

  [[nodiscard]] std::string path() const { return ::ptsname(master_.get()); }

 private:
  void relay(SimulatedBoard& board) const {
    pollfd wanted{.fd = master_.get(), .events = POLLIN, .revents = 0};
    std::array<std::uint8_t, 256> in{};
    const ssize_t got =
        ::poll(&wanted, 1, 10) > 0 ? ::read(master_.get(), in.data(), in.size()) : 0;
    if (got <= 0) return;
    board.send(std::span(in).first(static_cast<std::size_t>(got)), {});
    const Bytes out = board.receive({});
    if (!out.empty() && ::write(master_.get(), out.data(), out.size()) < 0) std::abort();
  }

  host::Descriptor master_;
  host::Descriptor held_open_;
  std::jthread server_;
};

}  // namespace polycirc::test
