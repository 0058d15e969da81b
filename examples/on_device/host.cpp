// Runs an image's code as a program on the host. Its UART is the standard streams.

#include <cstdio>
#include <cstdlib>

#include "firmware/platform.hpp"
#include "firmware/runtime.hpp"

void polycirc::platform::send(std::uint8_t byte) {
  std::putchar(byte);
}

std::uint8_t polycirc::platform::receive() {
  const int byte = std::getchar();
  if (byte == EOF) std::exit(EXIT_SUCCESS);
  return static_cast<std::uint8_t>(byte);
}

int main() {
  polycirc::firmware::run({});
}
