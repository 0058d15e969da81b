#include "events.hpp"

#include "model/signals.hpp"
#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "text/description.hpp"

namespace polycirc::host::cli {
namespace {

Json or_null(std::optional<double> number) {
  return number ? Json(*number) : Json();
}

Json event_json(std::string_view label, std::uint32_t score, const Moment& moment) {
  return {{"label", label},
          {"file", moment.file},
          {"score", score},
          {"sample", moment.sample},
          {"seconds", moment.seconds}};
}

void check_track(const Path& track, const Recordings& recordings) {
  const Path file = recordings.all[0].file;
  if (std::ranges::any_of(recordings.all, [&](const Recording& one) { return one.file != file; }))
    throw InputError("--track is for one file, and {} has several. Name one of them.",
                     recordings.source);
  check_can_write_file(track);
  refuse_overwriting(file, track, "--track");
  if (const std::optional<Path> own = label_track_beside(file);
      own && exists(track) && equivalent(*own, track))
    throw InputError("{} has the labels of {}, which --track would replace. Choose another name.",
                     track.string(), file.string());
}

}  // namespace

Recordings load_for_detector(const Model& model, const InputOptions& options, LabelUse use) {
  if (options.window || options.hop || options.data.max_rows)
    throw InputError(
        "a detector listens to whole recordings. Leave out --window, --hop and --rows.");
  RecordingRequest request = request_for(model, options, data_use(Task::detect, use, &model));
  request.for_events = true;
  return options.load(request);
}

Json list_events(const Model& model, const InputOptions& input, const EventListing& listing,
                 Lockstep& lockstep) {
  const Recordings recordings = load_for_detector(model, input, LabelUse::none);
  if (!listing.track_path.empty()) check_track(listing.track_path, recordings);
  warn_if_out_of_range(Excerpt(recordings, EventLists(recordings.all.size())).recordings,
                       channels_of(model));
  const double rate_hz = recordings.layout.rate_hz.value();
  Json json = {{"class_names", text::class_names(model)}, {"events", Json::array()}};
  std::string track;
  std::size_t listed = 0;
  std::vector<std::string> cut_short;
  for (std::size_t r = 0; r < recordings.all.size(); ++r) {
    const Recording& recording = recordings.all[r];
    const auto overrun =
        static_cast<std::uint64_t>(lockstep.is_host() ? usual_within_seconds * rate_hz : 0);
    lockstep.listen(recording, overrun, [&](std::uint64_t sample, const Answer& answer) {
      lockstep.require_agreement();  // before a wrong answer is printed
      if (answer.class_index == model.class_count()) return;
      if (sample >= recordings.length_of(r)) return cut_short.push_back(recording.place);
      const std::string label(model.class_name(answer.class_index));
      const std::uint32_t score = answer.scores[answer.class_index];
      const Moment moment(recording, sample, rate_hz);
      if (!listing.track_path.empty())
        track += fmt::format("{0:.6f}\t{0:.6f}\t{1}\n",
                             moment.seconds - recordings.all[0].start_seconds.value_or(0), label);
      if (listing.as_json) return json["events"].push_back(event_json(label, score, moment));
      print_answer({{"event", label},
                    {"seconds", fmt::format("{:.3f}", moment.seconds)},
                    {"file", moment.file},
                    {"score", std::to_string(score)}},
                   listing.as_csv, listed++ == 0);
    });
    lockstep.require_agreement();
  }
  if (!cut_short.empty()) {
    note(
        fmt::format("{} ends just before an event would be reported, so that is not listed ({}). A "
                    "second of quiet at its end would show it.",
                    cut_short[0], counted(cut_short.size(), "such event")));
  }
  if (!listing.track_path.empty()) write_file(listing.track_path, track);
  return json;
}

Json headline_json(const EventCard& card, const std::string& prefix) {
  return {{prefix + "events", card.tally.events},
          {prefix + "found", card.found()},
          {prefix + "detection_rate", or_null(card.tally.detection_rate(card.threshold))},
          {prefix + "false_alarms", card.false_alarms()},
          {prefix + "hours", card.tally.hours},
          {prefix + "false_alarms_per_hour", card.tally.false_alarms_per_hour(card.threshold)},
          {prefix + "median_latency_seconds", or_null(card.median_latency_seconds())}};
}

std::string headline_text(const EventCard& card) {
  const std::optional<double> rate = card.tally.detection_rate(card.threshold);
  const std::optional<double> latency = card.median_latency_seconds();
  return fmt::format("{}, with {} in {:.3g} hours ({:.2f} an hour){}",
                     rate ? fmt::format("found {} of {} ({})", with_commas(card.found()),
                                        counted(card.tally.events, "event"), percent(*rate))
                          : "had no event to find",
                     counted(card.false_alarms(), "false alarm"), card.tally.hours,
                     card.tally.false_alarms_per_hour(card.threshold),
                     latency ? fmt::format("; median latency {:.2f} s", *latency) : "");
}

Json results_json(const Model& model, const EventCard& card,
                  std::span<const StressedEvents> stressed) {
  Json json = headline_json(card);
  json.update({{"threshold", card.threshold},
               {"curve", Json::array()},
               {"misses", Json::array()},
               {"false_reports", Json::array()}});
  for (const std::uint32_t threshold : card.curve()) {
    json["curve"].push_back(
        {{"score", threshold},
         {"detection_rate", or_null(card.tally.detection_rate(threshold))},
         {"false_alarms_per_hour", card.tally.false_alarms_per_hour(threshold)}});
  }
  for (const EventOutcome& outcome : card.outcomes) {
    if (outcome.verdict == EventOutcome::Verdict::found) continue;
    json[outcome.verdict == EventOutcome::Verdict::missed ? "misses" : "false_reports"].push_back(
        event_json(model.class_name(outcome.kind), outcome.score, outcome.moment));
  }
  for (const auto& [change, changed] : stressed)
    json["stress"].emplace_back(Json{{"change", change}}).update(headline_json(changed));
  return json;
}

void print_results(const Model& model, const EventCard& card,
                   std::span<const StressedEvents> stressed) {
  print_line("\nAt other thresholds, which `polycirc threshold --score` sets:\n");
  print_columns(curve_cells(card), 1);
  if (const auto errors = error_cells(model, card); errors.size() > 1) {
    print_line("");
    print_columns(errors, 3);
  }
  if (stressed.empty()) return;
  print_line("\nThe same data, changed:\n");
  print_columns(stress_cells(stressed), 1);
}

}  // namespace polycirc::host::cli
