#include "support/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

thread_local Listener* listener = nullptr;

/// A diagnostic that cannot be written is no reason to abandon the job.
void show(std::string_view text) {
  (void)std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace

Listener::Listener() : outer_(std::exchange(listener, this)) {}

Listener::~Listener() {
  listener = outer_;
}

void note(std::string_view message) {
  if (listener != nullptr) return listener->on_note(message);
  show(fmt::format("{}{}\n", isatty(STDERR_FILENO) != 0 ? erase_line : "",
                   printable_lines(message)));
}

void warn(std::string_view message) {
  if (listener != nullptr) return listener->on_warning(message);
  note(fmt::format("warning: {}", message));
}

Progress::Progress(std::string title, std::uint64_t total)
    : title_(std::move(title)),
      total_(std::max<std::uint64_t>(total, 1)),
      on_terminal_(listener == nullptr && isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (on_terminal_ && shown_at_seconds_ > 0) show(erase_line);
}

void Progress::update(std::uint64_t done, std::string_view detail) {
  throw_if_interrupted();
  const double now = stopwatch_.seconds();
  if (now - shown_at_seconds_ < (on_terminal_ || listener != nullptr ? 0.1 : 2.0)) return;
  shown_at_seconds_ = now;
  if (listener != nullptr) return listener->on_progress();

  const std::uint64_t percent = std::min(done, total_) * 100 / total_;
  const std::string_view gap = detail.empty() ? "" : "  ";
  if (on_terminal_) {
    show(fmt::format("{}{} [{:<20}] {:3} %{}{}", erase_line, title_, std::string(percent / 5, '#'),
                     percent, gap, detail));
  } else {
    note(fmt::format("{} {:3} %{}{}", title_, percent, gap, detail));
  }
}

}  // namespace polycirc::host
