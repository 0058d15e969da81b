#include "corpus.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "../one_score/one_score.hpp"
#include "data/names.hpp"
#include "model/signals.hpp"
#include "stages/description.hpp"
#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/share_out.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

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

/// That is what `record` leaves of steady activities, which were not meant as single examples.
void warn_of_lone_recordings(const Recordings& recordings) {
  const std::size_t classes = recordings.labels.value().names.words().size();
  if (classes < 2 || classes < recordings.all.size()) return;
  warn(
      fmt::format("{} has only one recording of each class, and so only one example. Cut them up "
                  "with --window, "
                  "or record more.",
                  recordings.source));
}

std::vector<Window> windows_to_learn(const Framing& framing, const Recordings& recordings,
                                     const SignalOptions& signal, const TrainOptions& options) {
  if (options.task == Task::classify && framing.is_windowed() && options.classes.empty())
    refuse_lost_classes(recordings, framing.length);
  if (options.task == Task::classify && !framing.is_windowed()) warn_of_lone_recordings(recordings);
  std::vector<Window> windows = windows_of(framing, recordings, signal.max_examples);
  if (options.task != Task::regress) return windows;
  std::vector<Window> tame;
  for (const std::uint32_t w : rows_with_tame_targets(
           describe_windows(recordings, windows).labels.value(), recordings.trusted,
           [&](std::size_t i) { return recordings.all[windows[i].recording].place; }))
    tame.push_back(windows[w]);
  return tame;
}

}  // namespace

void set_rate(double rate_hz, Framing& framing) {
  framing.rate_seconds = 1;
  while (framing.rate_seconds < 1'000'000'000 && rate_hz * framing.rate_seconds < 1e8)
    framing.rate_seconds *= 10;
  framing.rate_samples =
      static_cast<std::uint32_t>(std::clamp(std::round(rate_hz * framing.rate_seconds), 1.0, 4e9));
}

Corpus::Corpus(const Recordings& recordings, const SignalOptions& signal,
               const TrainOptions& options)
    : framing(plan_framing(recordings, signal)),
      layout(recordings.layout),
      windows(windows_to_learn(framing, recordings, signal, options)),
      examples(describe_windows(recordings, windows)),
      sensor(fit_sensor(recordings, signal, options)),
      seed_(options.seed),
      threads_(options.thread_count()) {
  if (options.task == Task::regress)
    stratify(examples.labels.value(),
             [&](std::size_t w) { return recordings.all[windows[w].recording].place; });
  for (const std::string& name : recordings.channels)
    channels.push_back({name, sensor.codings[channels.size()], {}});
  std::optional<Quiet> expected_to_saturate;
  if (options.layout == nullptr) expected_to_saturate.emplace();
  codes_ = code_recordings(recordings, sensor.codings);
  has_equal_lengths = std::ranges::all_of(
      windows, [&](const Window& window) { return window.length == framing.length; });
}

bool may_be_speech(const Corpus& corpus) {
  return rate_hz(corpus.framing) >= lowest_audio_hz;
}

void Corpus::write(Variant variant, Alterations most, std::span<std::uint8_t> row) const {
  const Window& window = windows[variant.window];
  const std::span<const std::int16_t> recording = codes_[window.recording];
  if (variant.copy == 0) most = {.turn_degrees = most.is_turn_given ? most.turn_degrees : 0};
  if (most == Alterations{})
    return write_row(framing, recording.subspan(std::size_t{window.first} * framing.channels), row);
  const Random random(Random(seed_).next() + (std::uint64_t{variant.copy} << 32) + variant.window);
  write_row(framing, altered(recording, framing, window, sensor, most, random), row);
}

CodeMatrix Corpus::measure(const FrontEnd& front_end, std::span<const Variant> variants,
                           const Alterations& most) const {
  expect(front_end.check());
  CodeMatrix codes{front_end.measures.size()};
  codes.cells.resize(variants.size() * codes.columns);
  Progress progress("measuring", variants.size());
  share_out(variants.size(), threads_, progress, [&](std::size_t i) {
    std::vector<std::uint8_t> row(framing.row_bytes());
    std::vector<std::int32_t> work(front_end.work_words());
    write(variants[i], most, row);
    front_end.run(row, work, std::span(codes.cells).subspan(i * codes.columns, codes.columns));
  });
  return codes;
}

}  // namespace polycirc::host
