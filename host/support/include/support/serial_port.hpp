#pragma once

#include <memory>

#include "support/channel.hpp"

namespace polycirc::host {

/// A serial device, raw, with 8 data bits, no parity, 1 stop bit and no flow control.
std::unique_ptr<Channel> open_serial_port(const Path& path, unsigned baud);

}  // namespace polycirc::host
