#include "support/process.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <set>
#include <sstream>

#include "host/support/system/system.hpp"
#include "support/error.hpp"

namespace polycirc::host {
namespace {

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
  for (std::string folder; std::getline(folders, folder, os::path_list_separator);) {
    if (auto found = os::as_program(absolute(Path(folder) / program))) return found;
  }
  return std::nullopt;
}

void require_tools(std::span<const Tool> tools, std::string_view purpose) {
  os::require_processes(purpose);
  std::set<std::string> programs;
  std::set<std::string> packages;
  std::set<std::string> remedies;
  for (const Tool& tool : tools) {
    if (find_program(tool.program)) continue;
    programs.insert(tool.program);
    if (tool.package.empty()) {
      remedies.insert(tool.remedy);
    } else {
      packages.insert(tool.package);
    }
  }
  if (programs.empty()) return;
  if (!packages.empty())
    remedies.insert(fmt::format("On Debian: sudo apt install {}", fmt::join(packages, " ")));
  throw Failure("{} needs {}, not found on PATH. {}", purpose, fmt::join(programs, ", "),
                fmt::join(remedies, "\n"));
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

void ProcessChannel::closed() {
  if (!process_->ends_within(std::chrono::seconds(5)))
    throw Failure("{} stopped answering.", name_);
  throw Failure("{} stopped: {}", name_, process_->failure());
}

}  // namespace polycirc::host
