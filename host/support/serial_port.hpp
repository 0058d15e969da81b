#pragma once

#include "host/support/channel.hpp"

namespace polycirc::host {

/// A serial device, raw, with 8 data bits, no parity, 1 stop bit and no flow control.
class SerialPort : public DescriptorChannel {
 public:
  SerialPort(const Path& path, unsigned baud);

  [[nodiscard]] std::string name() const override { return "the device on " + path_.string(); }

 private:
  [[noreturn]] void closed() override;

  Path path_;
};

}  // namespace polycirc::host
