#pragma once

namespace polycirc::host {

/// Unwinds the stack after Ctrl-C, so that child processes and temporary files are removed.
struct Interrupted {
  int signal;
};

/// Makes SIGINT, SIGTERM and SIGHUP interrupt system calls and set a flag. A second SIGINT kills.
void catch_interrupts();
bool is_interrupted();
/// Long loops call this now and then.
void throw_if_interrupted();
/// Once everything is cleaned up, these end the program as the signal or a closed pipe would have,
/// so that a shell sees it.
[[noreturn]] void die_by(const Interrupted& interruption);
[[noreturn]] void die_by_closed_output();

/// Makes the standard streams carry bytes unchanged, and a terminal show them as UTF-8.
void prepare_standard_streams();

}  // namespace polycirc::host
