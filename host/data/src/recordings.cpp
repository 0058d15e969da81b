#include "data/recordings.hpp"

#include <algorithm>
#include <cmath>

#include "data/names.hpp"
#include "polycirc/limits.hpp"
#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace polycirc::host {

namespace {

/// The recordings, in the pieces that windows may not cross.
std::vector<Window> stretches_of(const Recordings& recordings, std::uint32_t length) {
  std::vector<Window> whole;
  std::vector<Window> steady;
  std::size_t samples = 0;
  std::size_t in_steady = 0;
  for (std::uint32_t r = 0; r < recordings.all.size(); ++r) {
    const auto size = static_cast<std::uint32_t>(recordings.length_of(r));
    const std::vector<double>& targets = recordings.all[r].targets;
    whole.push_back({r, 0, size});
    samples += size;
    for (std::uint32_t first = 0, end = 1; end <= targets.size() && length > 0; ++end) {
      if (end < size && targets[end] == targets[first]) continue;
      if (end - first >= length)
        in_steady += steady.emplace_back(Window{r, first, end - first}).length;
      first = end;
    }
  }
  return 4 * in_steady > 3 * samples ? steady : whole;
}

}  // namespace

Extent Extent::parse(const std::string& text, const std::string& flag) {
  std::string_view number = text;
  const bool in_seconds = number.ends_with('s');
  const bool in_ms = number.ends_with("ms");
  number.remove_suffix(in_ms ? 2 : in_seconds ? 1 : 0);
  const double amount = parse_number(trimmed(number)).value_or(0);
  if (amount <= 0 || std::isinf(amount) || (!in_seconds && amount != std::floor(amount))) {
    throw InputError(
        "{} must be a whole number of samples, such as 128, or a time, such as 2s or 250ms, not "
        "{}.",
        flag, in_quotes(text));
  }
  return {in_ms ? amount / 1000 : amount, in_seconds};
}

std::uint32_t Extent::samples(std::optional<double> rate_hz, const std::string& flag) const {
  if (in_seconds && !rate_hz) {
    throw InputError(
        "{} is a time, but the data does not give its rate. Add --rate, or count in samples.",
        flag);
  }
  const double count = std::round(amount * (in_seconds ? rate_hz.value_or(1) : 1));
  if (count > max_recorded_values) {
    throw InputError("{} is over {} samples, which is the limit. Shorten it.", flag,
                     with_commas(max_recorded_values));
  }
  return static_cast<std::uint32_t>(std::max(count, 1.0));
}

double parse_rate(const std::string& text, const std::string& flag) {
  const double rate = parse_number(text).value_or(0);
  if (rate >= 1e-6 && rate <= 1e9) return rate;
  throw InputError("{} must be a number of samples a second, such as 62.5, not {}.", flag,
                   in_quotes(text));
}

bool rates_agree(double a_hz, double b_hz) {
  // A sensor's own oscillator is often a few percent from its nominal rate.
  return std::abs(a_hz - b_hz) <= 0.05 * std::max(a_hz, b_hz);
}

std::vector<Window> cut_windows(const Recordings& recordings, std::uint32_t length,
                                std::uint32_t hop) {
  const std::uint32_t step = hop == 0 ? std::max(length, 1U) : hop;
  const auto windows_in = [&](std::size_t samples) -> std::size_t {
    return length == 0 ? 1 : samples < length ? 0 : (samples - length) / step + 1;
  };
  std::size_t total = 0;
  std::vector<std::size_t> too_short;
  const std::vector<Window> stretches = stretches_of(recordings, length);
  for (const Window& stretch : stretches) {
    total += windows_in(stretch.length);
    if (windows_in(stretch.length) == 0) too_short.push_back(stretch.recording);
  }
  if (total > limits::rows) {
    throw InputError("{} gives {}, and the limit is {}. Use a longer --hop, or less data.",
                     recordings.source, counted(total, "window"), with_commas(limits::rows));
  }
  std::vector<Window> windows;
  windows.reserve(total);
  for (const auto [recording, first, samples] : stretches) {
    for (std::uint32_t w = 0; w < windows_in(samples); ++w)
      windows.push_back({recording, first + w * step, length == 0 ? samples : length});
  }
  if (!too_short.empty()) {
    const std::size_t longest =
        std::ranges::max(too_short, {}, [&](std::size_t r) { return recordings.length_of(r); });
    const std::string example = fmt::format(
        "The longest of them ({}) has {}. Record for longer, or train with a shorter --window.",
        recordings.all[longest].place, counted(recordings.length_of(longest), "sample"));
    if (total == 0) {
      throw InputError("{}: every recording is shorter than a window of {}. {}", recordings.source,
                       counted(length, "sample"), example);
    }
    const std::vector<std::string> lost = labels_without_windows(recordings, windows);
    warn(fmt::format("{}: left out {} of {} as shorter than a window of {}{}. {}",
                     recordings.source, with_commas(too_short.size()),
                     counted(recordings.all.size(), "recording"), counted(length, "sample"),
                     lost.empty() ? "" : ", and with them all of " + some_names(lost), example));
  }
  return windows;
}

std::vector<std::string> labels_without_windows(const Recordings& recordings,
                                                std::span<const Window> windows) {
  if (!recordings.labels) return {};
  std::vector<std::string> names = recordings.labels->names.words();
  for (const Window& window : windows) names[recordings.labels->rows[window.recording]].clear();
  std::erase(names, "");
  return names;
}

}  // namespace polycirc::host
