#include "predict.hpp"

#include "../../microphone/microphone.hpp"
#include "../events.hpp"
#include "../results.hpp"
#include "model/signals.hpp"
#include "stages/answers.hpp"
#include "support/error.hpp"
#include "support/lists.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "text/description.hpp"

namespace polycirc::host::cli {
namespace {

/// The highest few scores, as bars on a terminal.
class ScoreMeter {
 public:
  explicit ScoreMeter(const Model& model) : names_(answer_names(model)) {}

  void show(Scores scores) {
    const auto [least, most] = std::ranges::minmax(scores);
    least_ = std::min(least_, least);
    most_ = std::max(most_, most);
    if (!line_.is_due()) return;
    std::vector<std::uint32_t> order = numbers_below(scores.size());
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t c) { return scores[c]; });
    const std::span best = std::span(order).first(std::min<std::size_t>(order.size(), 3));
    std::ranges::sort(best);  // so that the bars keep their places
    std::string text;
    for (const std::size_t c : best) {
      const double share = (scores[c] - least_) / std::max(1.0, 1.0 * (most_ - least_));
      text += fmt::format("{} {} {:<5} ", names_.size() == scores.size() ? names_[c] : "score",
                          bar_text(share, 10), scores[c]);
    }
    line_.show(text);
  }

  void erase() { line_.erase(); }

 private:
  std::vector<std::string> names_;
  /// Of all so far. The bars span these.
  std::uint32_t least_ = UINT32_MAX;
  std::uint32_t most_ = 0;
  StatusLine line_;
};

/// Warns of samples on another scale than the model's, as reading a file does. One window proves
/// nothing, so it waits until it has seen a good many.
class ScaleCheck {
 public:
  explicit ScaleCheck(const Model& model) : model_(model) {}

  void add(const Recording& from, std::span<const double> values) {
    if (is_done_) return;
    start_.source = from.file;
    start_.all.push_back({std::vector(values.begin(), values.end()), from.place});
    values_ += values.size();
    if (values_ > 1 << 18 || waited_.seconds() > 30) finish();
  }

  void finish() {
    if (std::exchange(is_done_, true) || start_.all.empty()) return;
    start_.channels = text::feature_names(model_);
    if (model_.task() == Task::detect) {
      warn_if_out_of_range(start_, channels_of(model_));
    } else {
      code_examples(model_, start_, cut_windows(start_, 0, 0), LabelUse::none);
    }
    start_ = {};
  }

 private:
  const Model& model_;
  Recordings start_;
  std::size_t values_ = 0;
  Stopwatch waited_;
  bool is_done_ = false;
};

class LivePrediction {
 public:
  LivePrediction(const Model& model, InputOptions options, const AnswerForm& form)
      : model_(model),
        options_(std::move(options)),
        list_(model, form),
        lockstep_(model, /*learner=*/false),
        meter_(model),
        scale_(model) {}

  /// These two return false for a form that has to be read whole.
  bool follow_rows_of(LiveInput& input) {
    if (!input.await_start({}, options_.data)) return false;
    follow_rows(input, options_.data, model_, [&](const Dataset& data) {
      answer(code_examples(model_, data, LabelUse::none).rows.view(), std::nullopt);
      return wants_more();
    });
    return true;
  }

  bool follow_samples_of(LiveInput& input) {
    const RecordingRequest request = samples_request();
    const Framing framing = framing_of(model_).value();
    // A window needs its rows anyway, and a short one does not wait for more.
    const std::size_t rows = std::min<std::size_t>(telling_rows.wanted, framing.capacity);
    const bool has_windows = !detects() && framing.is_windowed();
    const std::unique_ptr samples = open_live_samples(
        input, request, has_windows ? LiveInput::FirstRows{rows, rows} : telling_rows);
    if (samples) follow(*samples);
    return samples != nullptr;
  }

  void follow_microphone(const std::string& device) {
    const std::optional<double> rate_hz = recording_layout(model_).rate_hz;
    if (text::units(model_)[0] != text::full_scale_unit || !rate_hz)
      throw InputError("the model was not trained on sound. Give --from its sensor's serial port.");
    if (!detects() && !framing_for(model_, options_, rate_hz).is_windowed())
      start_sliding("A microphone marks off no takes");
    if (options_.data.max_rows && detects())
      throw InputError("a detector listens until it is stopped. Leave out --rows.");
    follow(*open_microphone(device, static_cast<unsigned>(*rate_hz), model_.feature_count()));
  }

  [[nodiscard]] const AnswerList& list() const { return list_; }

 private:
  [[nodiscard]] bool detects() const { return model_.task() == Task::detect; }
  [[nodiscard]] bool wants_more() const { return list_.size() != options_.data.max_rows; }

  [[nodiscard]] RecordingRequest samples_request() const {
    return detects()
               ? detectors_request(model_, options_, LabelUse::none)
               : request_for(model_, options_, data_use(model_.task(), LabelUse::none, &model_));
  }

  void answer(RowSpan rows, const std::optional<Place>& place) {
    lockstep_.classify(rows, [&](std::size_t /*first_row*/, const Answers& answers) {
      meter_.erase();
      for (std::size_t row = 0; row < answers.classes.size() && wants_more(); ++row)
        list_.add(answers, row, place);
      flush_output();
      meter_.show(answers.scores_of(answers.classes.size() - 1).first(model_.class_count()));
    });
  }

  void follow(LiveSamples& samples) {
    const std::optional<double> trained_hz = recording_layout(model_).rate_hz;
    std::string source;
    samples.follow(trained_hz, [&](const Recording& recording) {
      source = recording.file;
      if (!rate_hz_) rate_hz_ = trained_hz ? trained_hz : recording.rate_hz;
      if (detects()) {
        list_events_in(recording);
      } else {
        list_windows_in(recording);
      }
      return wants_more();
    });
    scale_.finish();
    if (detects() || list_.size() > 0) return;
    throw InputError("{}: every recording is shorter than a window of {}. Record for longer.",
                     source, counted(framing_for(model_, options_, rate_hz_).capacity, "sample"));
  }

  void list_events_in(const Recording& recording) {
    Recording checked = recording;
    checked.values = std::move(checked.values)
                         .changed(model_.feature_count(), 0,
                                  [&](std::vector<double>& some) { scale_.add(recording, some); });
    const auto hear = [&](std::uint64_t sample, const Answer& answer) {
      if (answer.class_index != model_.class_count()) {
        meter_.erase();
        list_.add_event(answer, Moment(recording, sample, rate_hz_.value()));
        flush_output();
      }
      meter_.show(answer.scores);
    };
    if (listen_to_end(model_, checked, lockstep_, hear))
      note_events_cut_short({&recording.place, 1});
  }

  /// Has a model of whole takes answer for windows from here on, since no take would ever end.
  void start_sliding(const std::string& reason) {
    const std::uint32_t length = framing_of(model_).value().length;
    const std::uint32_t hop = (length + 3) / 4;
    options_.hop = Extent{1.0 * hop};
    note(fmt::format("{}, so each answer is for {}, as with --hop {}.", reason,
                     counted(length, "sample"), hop));
  }

  void list_windows_in(const Recording& recording) {
    Framing framing = framing_for(model_, options_, rate_hz_);
    const std::size_t channels = framing.channels;
    const std::uint64_t longest_take = 2 * std::uint64_t{framing.capacity};
    // The values from the start of the next window, which is so many samples into the recording.
    std::vector<double> held;
    std::uint64_t first = 0;
    std::uint64_t length = 0;
    const auto answer_full_windows = [&] {
      const std::size_t full = framing.capacity * channels;
      for (; held.size() >= full && wants_more(); first += framing.hop) {
        answer_for(recording, std::span(held).first(full),
                   Place(recording, first, framing.capacity, rate_hz_));
        const std::size_t passed = std::min(framing.hop * channels, held.size());
        held.erase(held.begin(), held.begin() + static_cast<std::ptrdiff_t>(passed));
      }
    };
    recording.values.read(channels, [&](std::span<const double> some) {
      for (; !some.empty() && wants_more(); some = some.subspan(channels), ++length) {
        if (!framing.is_windowed() && length == longest_take && options_.data.is_from_device) {
          start_sliding(recording.file + " prints no blank line to end a take");
          framing = framing_for(model_, options_, rate_hz_);
        }
        if (framing.is_windowed() ? length >= first : length < longest_take)
          append(held, some.first(channels));
        if (framing.is_windowed()) answer_full_windows();
      }
      return wants_more();
    });
    if (framing.is_windowed()) return;
    if (length > framing.capacity) {
      warn(fmt::format("{} has {}, and the model reads only the first {}.", recording.place,
                       counted(length, "sample"), with_commas(framing.capacity)));
    }
    answer_for(recording, held, Place(recording, 0, length, rate_hz_));
  }

  void answer_for(const Recording& recording, std::span<const double> values, const Place& place) {
    scale_.add(recording, values);
    std::vector<std::int16_t> codes;
    read_codes({std::vector(values.begin(), values.end()), recording.place}, channels_of(model_),
               [&](std::span<const std::int16_t> some) { append(codes, some); });
    Rows row{.bytes = std::vector<std::uint8_t>(model_.row_bytes()),
             .row_bytes = model_.row_bytes()};
    write_row(framing_of(model_).value(), codes, row.bytes);
    answer(row.view(), place);
  }

  const Model& model_;
  InputOptions options_;
  AnswerList list_;
  Lockstep lockstep_;
  ScoreMeter meter_;
  ScaleCheck scale_;
  std::optional<double> rate_hz_;
};

}  // namespace

bool predict_live(const Model& model, const LiveSource& source, InputOptions& options,
                  const AnswerForm& form) {
  options.data.is_from_device = !source.device.empty();
  if (options.data.is_from_device) options.data.path = source.device;
  OnceEach messages;
  LivePrediction prediction(model, options, form);
  const auto print_any_json = [&] {
    if (!form.json) return;
    Json json = prediction.list().json();
    json["target"] = "host";
    print_json(json);
    flush_output();
  };
  try {
    if (const std::optional<std::string> microphone = source.microphone()) {
      prediction.follow_microphone(*microphone);
    } else if (const std::unique_ptr input = source.open();
               !(takes_recordings(model, options) ? prediction.follow_samples_of(*input)
                                                  : prediction.follow_rows_of(*input))) {
      if (options.data.is_from_device) refuse_as_not_live(*input);
      options.data.started = std::move(input->bytes());
      return false;
    }
  } catch (...) {
    if (prediction.list().size() > 0) print_any_json();  // a device ends by Ctrl-C or its cable
    throw;
  }
  print_any_json();
  return true;
}

}  // namespace polycirc::host::cli
