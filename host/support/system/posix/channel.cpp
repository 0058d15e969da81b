#include "support/channel.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>

#include "support/error.hpp"
#include "support/interrupt.hpp"

namespace polycirc::host {

void DescriptorChannel::attach(Descriptor incoming, Descriptor outgoing) {
  incoming_ = std::move(incoming);
  outgoing_ = std::move(outgoing);
  for (const int number : {incoming_.get(), outgoing_.get()}) {
    ::fcntl(number, F_SETFL, ::fcntl(number, F_GETFL) | O_NONBLOCK);
  }
}

bool DescriptorChannel::wait_for(const Descriptor& descriptor, short event, Duration patience) {
  pollfd wanted{.fd = descriptor.get(), .events = event, .revents = 0};
  throw_if_interrupted();
  const int ready = ::poll(&wanted, 1, static_cast<int>(patience.count()));
  throw_if_interrupted();
  if (ready < 0) throw Failure("cannot wait for {}: {}", name(), last_error());
  return ready > 0;
}

void DescriptorChannel::send(std::span<const std::uint8_t> bytes, Duration patience) {
  while (!bytes.empty()) {
    if (!wait_for(outgoing_, POLLOUT, patience)) {
      throw Failure("{} timed out: it took no input for {} s.", name(), patience.count() / 1000);
    }
    const ssize_t written = ::write(outgoing_.get(), bytes.data(), bytes.size());
    if (written < 0 && errno != EAGAIN) closed();
    if (written > 0) bytes = bytes.subspan(static_cast<std::size_t>(written));
  }
}

std::vector<std::uint8_t> DescriptorChannel::receive(Duration patience) {
  while (wait_for(incoming_, POLLIN, patience)) {
    std::vector<std::uint8_t> bytes(4096);
    const ssize_t got = ::read(incoming_.get(), bytes.data(), bytes.size());
    if (got < 0 && errno == EAGAIN) continue;
    if (got <= 0) closed();
    bytes.resize(static_cast<std::size_t>(got));
    return bytes;
  }
  return {};
}

}  // namespace polycirc::host
