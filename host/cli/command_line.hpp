#pragma once

namespace polycirc::host::cli {

/// Parses the command line and runs its command, or prints the help that it asks for.
void run_command_line(int argc, const char* const* argv);

}  // namespace polycirc::host::cli
