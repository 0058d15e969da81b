#include "host/support/system/linux/low_latency.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <fstream>

#include "host/support/system/system.hpp"
#include "support/progress.hpp"

namespace polycirc::host {
namespace {

/// By the device's number, since the port may have been named through a link.
Path latency_timer_of(int port) {
  struct stat status {};
  if (::fstat(port, &status) != 0) return {};
  return fmt::format("/sys/dev/char/{}:{}/device/latency_timer", major(status.st_rdev),
                     minor(status.st_rdev));
}

}  // namespace

LowLatency::LowLatency(Control control, const Path& timer)
    : control_(std::move(control)), changed_(change_to(true)) {
  if (unsigned delay_ms = 0; std::ifstream(timer) >> delay_ms && delay_ms > 1) {
    warn(fmt::format(
        "the FTDI adapter holds each reply for {} ms, and its driver would not shorten that. For "
        "more speed: echo 1 | sudo tee {}",
        delay_ms, timer.string()));
  }
}

LowLatency::~LowLatency() {
  if (changed_) change_to(false);
}

bool LowLatency::change_to(bool low) {
  constexpr int flag = ASYNC_LOW_LATENCY;
  serial_struct settings{};
  if (!control_(TIOCGSERIAL, settings) || ((settings.flags & flag) != 0) == low) return false;
  settings.flags ^= flag;
  return control_(TIOCSSERIAL, settings);
}

std::shared_ptr<void> os::hasten_port(PortHandle port) {
  return std::make_shared<LowLatency>(
      [port](unsigned long request, serial_struct& driver) {
        return ::ioctl(port, request, &driver) == 0;
      },
      latency_timer_of(port));
}

}  // namespace polycirc::host
