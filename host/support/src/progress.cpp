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

/// Nothing if it is too little to wait for.
std::string time_left_text(double seconds) {
  if (seconds < 10) return {};
  return seconds < 100 ? fmt::format("  {:.0f} s left", seconds)
                       : fmt::format("  {:.0f} min left", seconds / 60);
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
  // A log of a long job gets its lines ever more slowly.
  const double gap = on_terminal_ || listener != nullptr ? 0.1 : std::clamp(now / 8, 2.0, 60.0);
  if (now - shown_at_seconds_ < gap) return;
  shown_at_seconds_ = now;
  if (listener != nullptr) return listener->on_progress();

  const std::uint64_t percent = std::min(done, total_) * 100 / total_;
  std::string rest = detail.empty() ? "" : fmt::format("  {}", detail);
  if (done > 0 && done < total_ && now >= 2)
    rest += time_left_text(now * static_cast<double>(total_ - done) / static_cast<double>(done));
  if (on_terminal_) {
    show(fmt::format("{}{} [{:<20}] {:3} %{}", erase_line, title_, std::string(percent / 5, '#'),
                     percent, rest));
  } else {
    note(fmt::format("{} {:3} %{}", title_, percent, rest));
  }
}

}  // namespace polycirc::host
