#include "support/process.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <thread>

#include "host/support/system/system.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"

// POSIX leaves this declaration to the program.
extern "C" char** environ;  // NOLINT(readability-redundant-declaration)

namespace polycirc::host {
namespace {

constexpr int could_not_start = 127;

/// A parent make's job server is not ours to use, and flags meant for the host's compiler would
/// break a cross build. Temporary files go where they are removed even if the child is killed.
std::vector<std::string> child_environment(const Path& folder) {
  const std::set<std::string_view> dropped = {"MAKEFLAGS", "MFLAGS",  "CFLAGS", "CXXFLAGS",
                                              "ASMFLAGS",  "LDFLAGS", "TMPDIR"};
  std::vector<std::string> variables = {"TMPDIR=" + std::filesystem::absolute(folder).string()};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    if (!dropped.contains(variable.substr(0, variable.find('=')))) variables.emplace_back(variable);
  }
  return variables;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (::pipe(ends.data()) != 0) throw Failure("cannot make a pipe: {}", last_error());
    for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
    reading = Descriptor(ends[0]);
    writing = Descriptor(ends[1]);
  }

  Descriptor reading;
  Descriptor writing;
};

/// A file with no name, which goes when it is closed.
Descriptor open_log() {
  const TemporaryFolder folder;
  return os::open_file(folder.path() / "log", O_RDWR | O_CREAT | O_APPEND);
}

}  // namespace

void os::require_processes(std::string_view /*purpose*/) {}

Process::Process(const Command& command, const Path& folder, const Descriptor& input,
                 const Descriptor& output)
    : program_(Path(command.at(0)).filename().string()), log_(open_log()) {
  const bool is_path = command[0].find('/') != std::string::npos;
  const std::optional<Path> file = is_path ? Path(command[0]) : find_program(command[0]);
  if (!file) throw Failure("cannot find {} on PATH.", program_);
  Command arguments = command;
  std::vector<std::string> variables = child_environment(folder);
  const std::vector<char*> argv = pointers_to(arguments);
  const std::vector<char*> envp = pointers_to(variables);
  const Descriptor nothing(::open("/dev/null", O_RDONLY | O_CLOEXEC));

  id_ = log_ ? ::fork() : -1;
  if (id_ < 0) throw Failure("cannot start {}: {}", program_, last_error());
  if (id_ == 0) {
    ::setpgid(0, 0);
    os::die_with_parent();  // an emulator would otherwise outlive a killed parent
    (void)std::signal(SIGPIPE, SIG_DFL);
    ::dup2(input ? input.get() : nothing.get(), STDIN_FILENO);
    ::dup2(output ? output.get() : log_.get(), STDOUT_FILENO);
    ::dup2(log_.get(), STDERR_FILENO);
    if (::chdir(folder.c_str()) == 0) ::execve(file->c_str(), argv.data(), envp.data());
    ::_exit(could_not_start);
  }
  ::setpgid(id_, id_);  // here too, so that the group exists whichever of us runs first
}

Process::~Process() {
  ::kill(-id_, SIGKILL);
  while (::waitpid(id_, nullptr, 0) < 0 && errno == EINTR) continue;
}

bool Process::ends_within(Duration limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  for (Duration pause(1); !status_; pause = std::min(2 * pause, Duration(20))) {
    throw_if_interrupted();
    // It is left a zombie, so that no other group can take its id before ours is killed.
    siginfo_t end{};
    if (::waitid(P_PID, static_cast<id_t>(id_), &end, WEXITED | WNOHANG | WNOWAIT) != 0) {
      throw Failure("cannot wait for {}: {}", program_, last_error());
    }
    if (end.si_pid != 0) {
      status_ = end.si_code == CLD_EXITED ? end.si_status : 128 + end.si_status;
    } else if (std::chrono::steady_clock::now() > deadline) {
      return false;
    } else {
      std::this_thread::sleep_for(pause);
    }
  }
  return true;
}

std::string Process::log() const {
  struct stat file {};
  ::fstat(log_.get(), &file);
  std::string text(static_cast<std::size_t>(file.st_size), '\0');
  const ssize_t got = ::pread(log_.get(), text.data(), text.size(), 0);
  text.resize(static_cast<std::size_t>(std::max<ssize_t>(got, 0)));
  return text;
}

ProcessChannel::ProcessChannel(std::string name, const Command& command, const Path& folder)
    : name_(std::move(name)) {
  // Not a socket, which is full after a few hundred one-byte writes. Some of QEMU's UARTs then
  // drop bytes.
  Pipe to_child;
  Pipe from_child;
  process_.emplace(command, folder, to_child.reading, from_child.writing);
  attach(std::move(from_child.reading), std::move(to_child.writing));
}

}  // namespace polycirc::host
