#include "corpus.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "../one_score/one_score.hpp"
#include "../search/share_out.hpp"
#include "data/names.hpp"
#include "model/signals.hpp"
#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

void set_rate(double rate_hz, Framing& framing) {
  framing.rate_seconds = 1;
  while (framing.rate_seconds < 1'000'000'000 && rate_hz * framing.rate_seconds < 1e8)
    framing.rate_seconds *= 10;
  framing.rate_samples =
      static_cast<std::uint32_t>(std::clamp(std::round(rate_hz * framing.rate_seconds), 1.0, 4e9));
}

Framing plan_framing(const Recordings& recordings, const SignalOptions& signal) {
  Framing framing{.channels = static_cast<std::uint32_t>(recordings.channels.size())};
  const std::optional<double> rate = recordings.layout.rate_hz;
  if (rate) set_rate(*rate, framing);
  if (signal.window) {
    framing.capacity = framing.length = signal.window->samples(rate, "--window");
    framing.hop = signal.hop ? signal.hop->samples(rate, "--hop") : framing.length;
  } else {
    if (signal.hop) throw InputError("--hop is the step between windows. Add --window.");
    std::vector<std::uint32_t> lengths(
        std::min(recordings.all.size(), signal.max_examples.value_or(recordings.all.size())));
    for (std::size_t r = 0; r < lengths.size(); ++r)
      lengths[r] = static_cast<std::uint32_t>(recordings.length_of(r));
    std::ranges::sort(lengths);
    framing.length = lengths[lengths.size() / 2];
    // Unless all are alike, one may come that is longer. But a rare long one must not size the RAM.
    const std::uint32_t spare = lengths.front() == lengths.back() ? 0 : lengths.back() / 4;
    framing.capacity = std::min(lengths.back() + spare, 2 * lengths[lengths.size() * 99 / 100]);
  }
  const std::uint32_t most =
      std::min(FrontEnd::max_length, FrontEnd::max_values / framing.channels);
  if (framing.length > most || framing.hop > FrontEnd::max_values) {
    throw InputError("an example of {} would have {}, and the limit is {}. {}", recordings.source,
                     counted(std::max(framing.length, framing.hop), "sample"), with_commas(most),
                     signal.window ? "Shorten --window and --hop." : "Cut it up with --window.");
  }
  framing.capacity = std::min(framing.capacity, FrontEnd::max_values / framing.channels);
  return framing;
}

/// A class that is always shorter than a window would be missing from the model, and from its
/// score.
void refuse_lost_classes(const Recordings& recordings, std::uint32_t length) {
  const Labels& labels = recordings.labels.value();
  std::vector<std::size_t> longest(labels.names.words().size());
  for (std::size_t r = 0; r < recordings.all.size(); ++r)
    longest[labels.rows[r]] = std::max(longest[labels.rows[r]], recordings.length_of(r));
  std::vector<std::string> lost;
  std::vector<std::string> others;
  std::size_t fitting = length;
  for (std::size_t c = 0; c < longest.size(); ++c) {
    if (longest[c] == 1) continue;  // such as a last line that is cut short
    (longest[c] < length ? lost : others).push_back(labels.names.words()[c]);
    fitting = std::min(fitting, longest[c]);
  }
  if (lost.empty() || others.empty()) return;
  throw InputError(
      "{}: every recording of {} is shorter than a window of {}, so it could not be learnt. Use "
      "--window {} or less{}.",
      recordings.source, some_names(lost), counted(length, "sample"), fitting,
      others.size() < 2
          ? ""
          : fmt::format(", or do without it by --classes {}",
                        shell_word(fmt::format("{}", fmt::join(in_natural_order(others), ",")))));
}

std::vector<Window> windows_to_learn(const Framing& framing, const Recordings& recordings,
                                     const SignalOptions& signal, const TrainOptions& options) {
  if (options.task == Task::classify && framing.is_windowed() && options.classes.empty())
    refuse_lost_classes(recordings, framing.length);
  std::vector<Window> windows = windows_of(framing, recordings, signal.max_examples);
  if (options.task != Task::regress) return windows;
  std::vector<Window> tame;
  for (const std::uint32_t w : rows_with_tame_targets(
           describe_windows(recordings, windows).labels.value(), recordings.trusted,
           [&](std::size_t i) { return recordings.all[windows[i].recording].place; }))
    tame.push_back(windows[w]);
  return tame;
}

/// Positions in a recording, in parts of a sample.
constexpr std::int64_t one_sample = 1 << 16;

/// A number from -most to most.
std::int64_t within(std::int64_t most, Random& random) {
  return (static_cast<std::int64_t>(random.below(2049)) - 1024) * most / 1024;
}

/// The window as it might have been: begun a little sooner or later, a little stronger or weaker,
/// and every other time a little faster or slower. Only the first keeps it normal, or keeps its
/// number, so the others are for a classifier.
std::vector<std::int16_t> altered(std::span<const std::int16_t> recording, const Framing& framing,
                                  const Window& window, Task task, Random random) {
  const std::int64_t length = std::min(window.length, framing.capacity);
  const std::int64_t last = std::ssize(recording) / framing.channels - 1;
  const bool stretches = random.below(2) == 0 && task == Task::classify;
  const std::int64_t pace = one_sample + (stretches ? within(one_sample / 10, random) : 0);
  // How far its middle moves, while its ends stay.
  const std::int64_t bend = stretches ? within(length * one_sample / 32, random) : 0;
  const std::int64_t leeway =
      framing.is_windowed() ? std::min<std::int64_t>(framing.hop, length) / 2 : length / 12;
  std::int64_t start =
      (window.first + within(leeway, random)) * one_sample + (one_sample - pace) * length / 2;
  if (framing.is_windowed())
    start = std::max<std::int64_t>(0, std::min(start, last * one_sample - (length - 1) * pace));
  const std::int64_t gain = 1024 + within(task == Task::classify ? 1024 / 5 : 0, random);

  std::vector<std::int16_t> samples(static_cast<std::size_t>(length) * framing.channels);
  for (std::int64_t i = 0, next = 0; i < length; ++i) {
    const std::int64_t bent = bend * 2 * std::min(i, length - i) / length;
    const std::int64_t at = std::clamp<std::int64_t>(start + i * pace + bent, 0, last * one_sample);
    const std::int16_t* const before =
        &recording[static_cast<std::size_t>(at / one_sample) * framing.channels];
    const std::int16_t* const after = at % one_sample == 0 ? before : before + framing.channels;
    for (std::size_t c = 0; c < framing.channels; ++c) {
      const std::int64_t value =
          before[c] + (after[c] - before[c]) * (at % one_sample) / one_sample;
      samples[static_cast<std::size_t>(next++)] = static_cast<std::int16_t>(std::clamp(
          (value * gain + 512) >> 10, lowest(FeatureType::i16), highest(FeatureType::i16)));
    }
  }
  return samples;
}

}  // namespace

Corpus::Corpus(const Recordings& recordings, const SignalOptions& signal,
               const TrainOptions& options)
    : framing(plan_framing(recordings, signal)),
      layout(recordings.layout),
      windows(windows_to_learn(framing, recordings, signal, options)),
      examples(describe_windows(recordings, windows)),
      task_(options.task),
      seed_(options.seed),
      threads_(options.thread_count()) {
  if (options.task == Task::regress)
    stratify(examples.labels.value(),
             [&](std::size_t w) { return recordings.all[windows[w].recording].place; });
  std::vector<Feature> codings;
  for (const std::string& name : recordings.channels) {
    const auto c = static_cast<std::uint32_t>(codings.size());
    codings.push_back(options.layout != nullptr ? options.layout->feature(c)
                                                : fit_channel(recordings, c));
    channels.push_back({name, codings.back(), {}});
  }
  std::optional<Quiet> expected_to_saturate;
  if (options.layout == nullptr) expected_to_saturate.emplace();
  codes_ = code_recordings(recordings, codings);
  has_equal_lengths = std::ranges::all_of(
      windows, [&](const Window& window) { return window.length == framing.length; });
}

void Corpus::write(Variant variant, std::span<std::uint8_t> row) const {
  const Window& window = windows[variant.window];
  const std::span<const std::int16_t> recording = codes_[window.recording];
  if (variant.copy == 0)
    return write_row(framing, recording.subspan(std::size_t{window.first} * framing.channels), row);
  const Random random(Random(seed_).next() + (std::uint64_t{variant.copy} << 32) + variant.window);
  write_row(framing, altered(recording, framing, window, task_, random), row);
}

CodeMatrix Corpus::measure(const FrontEnd& front_end, std::span<const Variant> variants) const {
  expect(front_end.check());
  CodeMatrix codes{front_end.measures.size()};
  codes.cells.resize(variants.size() * codes.columns);
  Progress progress("measuring", variants.size());
  share_out(variants.size(), threads_, progress, [&](std::size_t i) {
    std::vector<std::uint8_t> row(framing.row_bytes());
    std::vector<std::int32_t> work(front_end.work_words());
    write(variants[i], row);
    front_end.run(row, work, std::span(codes.cells).subspan(i * codes.columns, codes.columns));
  });
  return codes;
}

}  // namespace polycirc::host
