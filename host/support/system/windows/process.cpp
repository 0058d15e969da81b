// On Windows polycirc starts no other program: its flows are written for Make and for Unix's
// paths. So no `Process` is ever made, and each of these refuses.

#include "support/process.hpp"

#include "host/support/system/system.hpp"
#include "support/error.hpp"

namespace polycirc::host {
namespace {

[[noreturn]] void refuse(std::string_view purpose = "This") {
  throw Failure(
      "{} needs other tools, which polycirc does not run on Windows. Run this command under WSL, "
      "or "
      "take the files of `polycirc emit` to your own tools.",
      purpose);
}

}  // namespace

void os::require_processes(std::string_view purpose) {
  refuse(purpose);
}

// NOLINTBEGIN(readability-convert-member-functions-to-static,readability-named-parameter)
Process::Process(const Command&, const Path&, const Descriptor&, const Descriptor&) {
  refuse();
}

Process::~Process() = default;

bool Process::ends_within(Duration) {
  refuse();
}

std::string Process::log() const {
  refuse();
}

ProcessChannel::ProcessChannel(std::string name, const Command&, const Path&)
    : name_(std::move(name)) {
  refuse();
}

void DescriptorChannel::send(std::span<const std::uint8_t>, Duration) {
  refuse();
}

std::vector<std::uint8_t> DescriptorChannel::receive(Duration) {
  refuse();
}
// NOLINTEND(readability-convert-member-functions-to-static,readability-named-parameter)

}  // namespace polycirc::host
