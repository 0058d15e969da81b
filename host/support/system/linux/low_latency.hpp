#pragma once

#include <linux/serial.h>

#include <functional>

#include "support/files.hpp"

namespace polycirc::host {

/// While one lives, a port's driver passes bytes on at once. An FTDI adapter otherwise holds a
/// short reply for 16 ms, which allows some 60 requests a second.
class LowLatency {
 public:
  /// `ioctl` on the port, with TIOCGSERIAL or TIOCSSERIAL. False if the driver refuses.
  using Control = std::function<bool(unsigned long request, serial_struct& settings)>;

  /// `timer` is the file in which FTDI's driver, and no other, shows the delay in milliseconds. If
  /// that stays long, the user is warned.
  LowLatency(Control control, const Path& timer);
  LowLatency(const LowLatency&) = delete;
  LowLatency& operator=(const LowLatency&) = delete;
  ~LowLatency();

 private:
  /// Returns whether that changed anything.
  bool change_to(bool low);

  Control control_;
  bool changed_;
};

}  // namespace polycirc::host
