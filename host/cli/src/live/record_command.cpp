// record: from a device's samples to labelled takes.

#include <cmath>

#include "../../microphone/microphone.hpp"
#include "../commands.hpp"
#include "data/takes.hpp"
#include "signal_watch.hpp"
#include "source.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"
#include "train/plan.hpp"

namespace polycirc::host::cli {
namespace {

struct RecordArguments : CommonOptions {
  LiveSource source;
  DataRequest data;
  std::string label;
  std::string output;
  std::optional<double> rate_hz;
  std::optional<Extent> length;
  std::optional<std::uint32_t> takes;
  std::optional<double> count_in_seconds;
};

/// A stretch of a take or of a count-in. It goes by the samples where it can, since they may come
/// in bursts, and otherwise by the clock on the wall.
class Countdown {
 public:
  /// With no `extent`, it never ends.
  Countdown(std::optional<Extent> extent, std::optional<double> rate_hz) {
    if (extent && extent->in_seconds && !rate_hz) {
      seconds_ = extent->amount;
    } else if (extent) {
      samples_ = std::llround(extent->amount * (extent->in_seconds ? *rate_hz : 1));
      rate_hz_ = rate_hz.value_or(1);
    }
  }

  /// How many of so many samples are still within it.
  std::size_t take(std::size_t samples) {
    if (!samples_) return samples;
    const std::int64_t own = std::min(static_cast<std::int64_t>(samples), *samples_);
    *samples_ -= own;
    return static_cast<std::size_t>(own);
  }

  [[nodiscard]] double seconds_left() const {
    return samples_ ? static_cast<double>(*samples_) / rate_hz_ : seconds_ - started_.seconds();
  }
  [[nodiscard]] bool is_over() const { return seconds_left() <= 0; }

 private:
  std::optional<std::int64_t> samples_;
  double rate_hz_ = 1;
  double seconds_ = HUGE_VAL;
  Stopwatch started_;
};

/// Counts in and takes, by turns.
class Recorder {
 public:
  Recorder(const RecordArguments& arguments, LiveSamples& samples)
      : arguments_(arguments), samples_(samples) {}

  void run() {
    while (wants_more()) {
      const std::optional<Recording> some = samples_.next();
      if (!some) return;
      if (some->values.size() > 0) {
        add(*some);
      } else if (!arguments_.length) {
        end_take();  // the device has marked it off
      } else if (take_samples_ > 0) {
        warn(fmt::format("Take {} has a gap, so it is saved in two parts.", takes_ + 1));
        writer_->end_take();
      }
    }
  }

  /// Whatever stopped it.
  void finish() {
    const bool is_cut_short = arguments_.length && take_samples_ > 0;
    end_take();
    status_.erase();
    if (is_cut_short) warn(fmt::format("Take {} was cut short, and is kept as it is.", takes_));
    if (watch_.has_clipped()) warn("The sound reached the ends of its range. Turn the gain down.");
  }

  [[nodiscard]] std::string saved_text() const {
    return fmt::format("{} of {} ({}) to {}", counted(takes_, "take"), in_quotes(arguments_.label),
                       counted(saved_samples_, "sample"), arguments_.output);
  }
  [[nodiscard]] bool has_saved() const { return saved_samples_ > 0; }

  void print_result() const {
    const std::optional<double> rate_hz = watch_.rate_hz();
    if (arguments_.json) {
      return print_json({{"label", arguments_.label},
                         {"takes", takes_},
                         {"samples", saved_samples_},
                         {"channels", samples_.kind().channels},
                         {"rate_hz", rate_hz ? Json(*rate_hz) : Json()},
                         {"lost_lines", lost_lines()},
                         {"garbled_lines", samples_.garbled_lines()}});
    }
    print_line("Added {}.", saved_text());
    print_line("{}{}; {}.", counted(samples_.kind().channels.size(), "channel"),
               rate_hz ? fmt::format(" at {:.5g} Hz", *rate_hz) : "", faults_text());
    if (rate_hz && samples_.kind().time_column.empty() && samples_.kind().sound_bits == 0)
      print_line("The takes have no times, so give `train` --rate {:.{}f} if it asks.", *rate_hz,
                 *rate_hz < 10 ? 2 : 0);
  }

 private:
  [[nodiscard]] bool wants_more() const { return takes_ != arguments_.takes; }

  /// A garbled line leaves a hole in time too.
  [[nodiscard]] std::uint64_t lost_lines() const {
    return watch_.lost_samples() - std::min(watch_.lost_samples(), samples_.garbled_lines());
  }

  [[nodiscard]] std::string faults_text() const {
    return fmt::format("{} lost and {} garbled", counted(lost_lines(), "line"),
                       with_commas(samples_.garbled_lines()));
  }

  void add(const Recording& some) {
    if (!writer_) writer_ = open_takes(arguments_.output, arguments_.label, samples_.kind());
    watch_.add(some, samples_.kind());
    const std::size_t length = some.values.size() / samples_.kind().channels.size();
    for (std::size_t first = 0; first < length && wants_more();) {
      if (!count_in_) start_count_in(some.rate_hz);
      if (!count_in_.value().is_over()) {
        first += count_in_->take(length - first);
        continue;
      }
      if (!take_) start_take(some.rate_hz);
      const std::size_t count = take_.value().take(length - first);
      save(some, first, count);
      first += count;
      if (take_->is_over()) end_take();
    }
    if (status_.is_due()) show_status();
  }

  void start_count_in(std::optional<double> rate_hz) {
    const bool is_by_hand = arguments_.length && arguments_.takes;
    const double seconds = arguments_.count_in_seconds.value_or(is_by_hand ? 2 : 0);
    // The first samples of a slow sensor are already in the past.
    const double held = samples_.kind().held_seconds;
    const double late = seconds > 0 && takes_ == 0 && rate_hz && held > 0.25 ? held : 0;
    count_in_.emplace(Extent{seconds + late, /*in_seconds=*/true}, rate_hz);
    if (seconds > 0) note(fmt::format("{} starts in {:g} s.", take_name(), seconds));
  }

  void start_take(std::optional<double> rate_hz) {
    std::optional<Extent> length = arguments_.length;
    if (length && rate_hz) length = Extent{1.0 * length->samples(rate_hz, "--length")};
    take_.emplace(length, rate_hz);
    if (length) {
      note(fmt::format("{}: now!", take_name()));
    } else if (takes_ == 0) {
      note(fmt::format("Recording {}. Ctrl-C stops it.", in_quotes(arguments_.label)));
    }
  }

  [[nodiscard]] std::string take_name() const {
    return fmt::format("Take {}{}", takes_ + 1,
                       arguments_.takes ? fmt::format(" of {}", *arguments_.takes) : "");
  }

  void save(const Recording& some, std::size_t first, std::size_t count) {
    const std::size_t channels = samples_.kind().channels.size();
    Recording part{some.values.copy(first * channels, count * channels), some.place};
    part.rate_hz = some.rate_hz;
    for (std::size_t s = first; s < std::min(first + count, some.stamps.size()); ++s)
      part.stamps.push_back(some.stamps[s]);
    writer_->add(part);
    take_samples_ += count;
    saved_samples_ += count;
  }

  void end_take() {
    if (std::exchange(take_samples_, 0) == 0) return;
    ++takes_;
    count_in_ = take_ = std::nullopt;
    writer_->end_take();
  }

  void show_status() {
    const std::optional<double> rate_hz = watch_.rate_hz();
    const double wait = count_in_ ? count_in_->seconds_left() : 0;
    status_.show(fmt::format("{} {} {} {}  {}", take_name(),
                             wait > 0 ? fmt::format("in {:<4.0f}", std::ceil(wait)) : "TAKING ",
                             watch_.take_level_text(),
                             rate_hz ? fmt::format("{:.5g} Hz", *rate_hz) : "", faults_text()));
  }

  const RecordArguments& arguments_;
  LiveSamples& samples_;
  /// Made at the first samples, so that a device that gives none leaves no file.
  std::unique_ptr<TakeWriter> writer_;
  SignalWatch watch_;
  StatusLine status_;
  std::optional<Countdown> count_in_;
  std::optional<Countdown> take_;
  std::uint32_t takes_ = 0;
  std::uint64_t take_samples_ = 0;
  std::uint64_t saved_samples_ = 0;
};

void record_from(LiveSamples& samples, const RecordArguments& arguments) {
  Recorder recorder(arguments, samples);
  try {
    recorder.run();
  } catch (const Interrupted&) {
    if (!recorder.has_saved()) throw;  // otherwise it is how a take is meant to end
  } catch (const std::runtime_error&) {
    recorder.finish();
    if (recorder.has_saved()) note(fmt::format("Added {} before this:", recorder.saved_text()));
    throw;
  }
  recorder.finish();
  if (!recorder.has_saved())
    throw InputError("{} ended during the count-in. Give --count-in 0.", arguments.source.device);
  recorder.print_result();
}

void record_command(const RecordArguments& arguments) {
  check_take_label(arguments.label);
  refuse_overwriting(arguments.source.device, arguments.output);
  if (const std::optional<std::string> microphone = arguments.source.microphone()) {
    const auto rate_hz = static_cast<unsigned>(arguments.rate_hz.value_or(16'000));
    return record_from(*open_microphone(*microphone, rate_hz, 1), arguments);
  }
  RecordingRequest request{.data = arguments.data,
                           .layout = {.rate_hz = arguments.rate_hz},
                           .windowed = true,
                           .needs_labels = false,
                           .given_rate_hz = arguments.rate_hz,
                           .each_line = LineHolds::sample,
                           .keeps_stamps = true};
  request.data.path = arguments.source.device;
  request.data.is_from_device = true;
  const std::unique_ptr input = arguments.source.open();
  const std::unique_ptr samples = open_live_samples(*input, request, telling_rows);
  if (!samples) refuse_as_not_live(*input);
  record_from(*samples, arguments);
}

}  // namespace

void add_record(CLI::App& app) {
  auto [flags, arguments] = add_command(
      app, "record", record_command, "Add labelled takes from a board or a microphone to a file",
      "--from /dev/ttyACM0 --label wave --length 2s --takes 10 -o gestures.csv");
  arguments.source.device = "-";
  add_source_flags(flags, arguments.source);
  flags.text("--label", arguments.label, "NAME", "What these takes are of")->required();
  flags.output(arguments.output, "FILE", "The file to add them to, or for sound a folder");
  flags.parsed("--length", arguments.length, Extent::parse, "N",
               "Of a take, in samples or as a time such as 2s (default: until a gap or Ctrl-C)");
  flags.number("--takes", arguments.takes, {1, 1'000'000}, "Stop after so many");
  flags.parsed("--count-in", arguments.count_in_seconds, allowed::seconds, "TIME",
               "The wait before each take (default: 2s with both --length and --takes)");
  flags.parsed("--rate", arguments.rate_hz, parse_rate, "HZ",
               "A microphone's (default: 16000), or that of samples with no times");
  flags.list("--ignore", arguments.data.ignore, "COL,...", "Columns to leave out");
  flags.list("--keep", arguments.data.keep, "COL,...", "Channels that look like a time or a count");
  flags.marks(arguments.data);
}

}  // namespace polycirc::host::cli
