#pragma once

namespace polycirc::host {

/// Unwinds the stack after Ctrl-C, so that child processes and temporary files are removed.
struct Interrupted {
  int signal;
};

/// Makes SIGINT, SIGTERM and SIGHUP interrupt system calls and set a flag. A second SIGINT kills.
void catch_interrupts();
/// Long loops call this now and then.
void throw_if_interrupted();

}  // namespace polycirc::host
