#include "support/interrupt.hpp"

#include <csignal>
#include <cstdlib>
#include <initializer_list>

namespace polycirc::host {
namespace {

volatile std::sig_atomic_t caught = 0;

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // as under nohup
    action.sa_handler = [](int number) { caught = number; };
    // `timeout` sends its signal twice, and only a person means the second.
    action.sa_flags = signal == SIGINT ? static_cast<int>(SA_RESETHAND) : 0;
    sigaction(signal, &action, nullptr);
  }
  // A closed pipe or a file size limit then fails the write, which is reported like any other.
  (void)std::signal(SIGPIPE, SIG_IGN);
  (void)std::signal(SIGXFSZ, SIG_IGN);
}

bool is_interrupted() {
  return caught != 0;
}

void throw_if_interrupted() {
  if (caught != 0) throw Interrupted{caught};
}

void die_by(const Interrupted& interruption) {
  (void)std::signal(interruption.signal, SIG_DFL);
  (void)std::raise(interruption.signal);
  std::_Exit(EXIT_FAILURE);
}

void die_by_closed_output() {
  die_by({SIGPIPE});
}

void prepare_standard_streams() {}

}  // namespace polycirc::host
