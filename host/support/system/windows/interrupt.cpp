#include "support/interrupt.hpp"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace polycirc::host {
namespace {

/// Windows runs the handler on a thread of its own, and forgets it, so a second Ctrl-C kills.
std::atomic<int> caught = 0;

/// The console outlives the program, so it is left as it was found.
struct Utf8Console {
  Utf8Console() { ::SetConsoleOutputCP(CP_UTF8); }
  Utf8Console(const Utf8Console&) = delete;
  Utf8Console& operator=(const Utf8Console&) = delete;
  ~Utf8Console() { ::SetConsoleOutputCP(code_page); }

  UINT code_page = ::GetConsoleOutputCP();
};

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGBREAK}) {
    (void)std::signal(signal, [](int number) { caught = number; });
  }
}

bool is_interrupted() {
  return caught != 0;
}

void throw_if_interrupted() {
  if (caught != 0) throw Interrupted{caught};
}

void die_by(const Interrupted& /*interruption*/) {
  std::exit(static_cast<int>(STATUS_CONTROL_C_EXIT));
}

void die_by_closed_output() {
  std::exit(EXIT_FAILURE);
}

void prepare_standard_streams() {
  static const Utf8Console console;
  for (std::FILE* const stream : {stdin, stdout, stderr}) ::_setmode(::_fileno(stream), O_BINARY);
  // For the codes that redraw a progress bar.
  HANDLE messages = ::GetStdHandle(STD_ERROR_HANDLE);
  if (DWORD mode = 0; ::GetConsoleMode(messages, &mode) != 0)
    ::SetConsoleMode(messages, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

}  // namespace polycirc::host
