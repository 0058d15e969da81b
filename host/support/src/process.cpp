#include "support/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <set>
#include <sstream>
#include <thread>

#include "support/error.hpp"
#include "support/interrupt.hpp"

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
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw Failure("cannot make a pipe: {}", last_error());
    reading = Descriptor(ends[0]);
    writing = Descriptor(ends[1]);
  }

  Descriptor reading;
  Descriptor writing;
};

std::string last_lines(std::string_view text, int count) {
  while (text.ends_with('\n')) text.remove_suffix(1);
  std::size_t start = text.size();
  while (start > 0 && (text[start - 1] != '\n' || --count > 0)) --start;
  return std::string(text.substr(start));
}

}  // namespace

std::optional<Path> find_program(std::string_view program) {
  const char* const variable = std::getenv("PATH");
  std::istringstream folders(variable == nullptr ? "/usr/bin:/bin" : variable);
  for (std::string folder; std::getline(folders, folder, ':');) {
    Path candidate = std::filesystem::absolute(Path(folder) / program);
    if (::access(candidate.c_str(), X_OK) == 0 && !std::filesystem::is_directory(candidate)) {
      return candidate;
    }
  }
  return std::nullopt;
}

void require_tools(std::span<const Tool> tools, std::string_view purpose) {
  std::set<std::string> programs;
  std::set<std::string> packages;
  for (const Tool& tool : tools) {
    if (find_program(tool.program)) continue;
    programs.insert(tool.program);
    packages.insert(tool.package);
  }
  if (programs.empty()) return;
  throw Failure("{} needs {}, not found on PATH. On Debian: sudo apt install {}", purpose,
                fmt::join(programs, ", "), fmt::join(packages, " "));
}

Process::Process(const Command& command, const Path& folder, const Descriptor& input,
                 const Descriptor& output)
    : program_(Path(command.at(0)).filename().string()), log_(::memfd_create("log", MFD_CLOEXEC)) {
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
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);  // an emulator would otherwise outlive a killed parent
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

bool Process::succeeds() {
  constexpr auto patience = std::chrono::hours(2);
  if (!ends_within(patience))
    throw Failure("{} timed out after {} hours.", program_, patience.count());
  return status_ == 0;
}

void Process::finish() {
  if (!succeeds()) throw Failure("{}", failure());
}

int Process::exit_status() const {
  return status_.value();
}

std::string Process::log() const {
  struct stat file {};
  ::fstat(log_.get(), &file);
  std::string text(static_cast<std::size_t>(file.st_size), '\0');
  const ssize_t got = ::pread(log_.get(), text.data(), text.size(), 0);
  text.resize(static_cast<std::size_t>(std::max<ssize_t>(got, 0)));
  return text;
}

std::string Process::failure() const {
  const std::string tail = last_lines(log(), 15);
  return fmt::format("{} ended with status {}{}{}", program_, exit_status(),
                     tail.empty() ? "." : ":\n", tail);
}

std::string run(const Command& command, const Path& folder) {
  Process process(command, folder);
  process.finish();
  return process.log();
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

void ProcessChannel::closed() {
  if (!process_->ends_within(std::chrono::seconds(5)))
    throw Failure("{} stopped answering.", name_);
  throw Failure("{} stopped: {}", name_, process_->failure());
}

}  // namespace polycirc::host
