#include <csignal>
#include <cstdio>
#include <new>

#include "host/cli/command_line.hpp"
#include "host/cli/output.hpp"
#include "host/support/error.hpp"
#include "host/support/interrupt.hpp"
#include "polycirc/netlist/netlist.hpp"

namespace {

constexpr int failure_status = 1;
constexpr int bad_input_status = 2;

int report(const char* message, int status) {
  (void)std::fflush(stdout);
  (void)std::fprintf(stderr, "polycirc: %s\n", message);
  return status;
}

/// Now that everything is cleaned up, ends as the signal would have, so that a shell sees it.
int die_by(int signal) {
  (void)std::signal(signal, SIG_DFL);
  (void)std::raise(signal);
  return failure_status;
}

}  // namespace

int main(int argc, char** argv) {
  namespace host = polycirc::host;
  try {
    host::catch_interrupts();
    host::cli::run_command_line(argc, argv);
    host::cli::flush_output();
    return 0;
  } catch (const host::InputError& error) {
    return report(error.what(), bad_input_status);
  } catch (const polycirc::netlist::Error& error) {
    return report(error.what(), bad_input_status);
  } catch (const std::bad_alloc&) {
    return report("out of memory. Use fewer --rows, --tables or --bits.", failure_status);
  } catch (const std::exception& error) {
    return report(error.what(), failure_status);
  } catch (const host::Interrupted& interruption) {
    return die_by(interruption.signal);
  } catch (const host::cli::OutputClosed&) {
    return die_by(SIGPIPE);
  }
}
