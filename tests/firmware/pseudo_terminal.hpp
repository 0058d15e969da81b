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
  /// `patience` is for a board that is another process, and so does not reply at once.
  explicit PseudoTerminal(host::Channel& board, host::Duration patience = {})
      : master_(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)) {
    REQUIRE((::grantpt(master_.get()) == 0 && ::unlockpt(master_.get()) == 0));
    held_open_ = host::Descriptor(::open(path().c_str(), O_RDWR | O_NOCTTY | O_CLOEXEC));
    server_ = std::jthread([this, &board, patience](const std::stop_token& stop) {
      while (!stop.stop_requested()) relay(board, patience);
    });
  }

  [[nodiscard]] std::string path() const { return ::ptsname(master_.get()); }

 private:
  void relay(host::Channel& board, host::Duration patience) const {
    pollfd wanted{.fd = master_.get(), .events = POLLIN, .revents = 0};
    std::array<std::uint8_t, 256> in{};
    const ssize_t got =
        ::poll(&wanted, 1, 10) > 0 ? ::read(master_.get(), in.data(), in.size()) : 0;
    if (got > 0) board.send(std::span(in).first(static_cast<std::size_t>(got)), 1000 * patience);
    if (got <= 0 && patience == host::Duration()) return;
    const Bytes out = board.receive(patience);
    if (!out.empty() && ::write(master_.get(), out.data(), out.size()) < 0) std::abort();
  }

  host::Descriptor master_;
  host::Descriptor held_open_;
  std::jthread server_;
};

}  // namespace polycirc::test
