#include "host/support/serial_port.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <termios.h>

#include <cerrno>

#include "host/support/error.hpp"

namespace polycirc::host {
namespace {

speed_t speed_of(unsigned baud) {
  const std::map<unsigned, speed_t> speeds = {
      {9600, B9600},     {57600, B57600},   {115200, B115200},   {230400, B230400},
      {460800, B460800}, {921600, B921600}, {1000000, B1000000}, {2000000, B2000000}};
  if (!speeds.contains(baud)) throw Failure("{} baud is not a standard speed.", baud);
  return speeds.at(baud);
}

}  // namespace

SerialPort::SerialPort(const Path& path, unsigned baud) : path_(path) {
  Descriptor port(::open(path.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
  if (!port) {
    const char* const remedy =
        errno == EACCES ? "Join the group dialout." : "Check --port and the cable.";
    throw InputError("cannot open {}: {}. {}", path.string(), last_error(), remedy);
  }
  termios settings{};
  if (::tcgetattr(port.get(), &settings) != 0) {
    throw InputError("{} is not a serial port. Name one such as /dev/ttyACM0.", path.string());
  }
  if (::flock(port.get(), LOCK_EX | LOCK_NB) != 0) {
    throw Failure("{} is in use. Close the other program.", path.string());
  }
  ::cfmakeraw(&settings);
  settings.c_cflag = (settings.c_cflag | CLOCAL | CREAD) & ~tcflag_t{CSTOPB | CRTSCTS};
  settings.c_iflag &= ~tcflag_t{IXOFF | IXANY};
  if (::cfsetspeed(&settings, speed_of(baud)) != 0 ||
      ::tcsetattr(port.get(), TCSAFLUSH, &settings) != 0) {
    throw Failure("cannot set {} to {} baud: {}", path.string(), baud, last_error());
  }
  Descriptor same_port(::fcntl(port.get(), F_DUPFD_CLOEXEC, 0));
  attach(std::move(port), std::move(same_port));
}

void SerialPort::closed() {
  throw Failure("{} was disconnected. Check the cable.", name());
}

}  // namespace polycirc::host
