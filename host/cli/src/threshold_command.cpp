#include "commands.hpp"
#include "events.hpp"
#include "stages/answers.hpp"
#include "stages/events.hpp"
#include "support/text.hpp"
#include "text/description.hpp"
#include "train/detector.hpp"

namespace polycirc::host::cli {
namespace {

struct ThresholdArguments : CommonOptions {
  std::string model;
  std::string output;
  std::string positive;
  std::optional<std::int64_t> score;
  std::optional<double> probability;
  std::optional<double> false_alarms_per_hour;
};

StoredModel with_alarm_at(const Model& model, const ThresholdArguments& arguments) {
  if (!arguments.positive.empty() || arguments.score.value_or(0) < 1 ||
      arguments.score > model.highest_score()) {
    throw InputError("an anomaly model takes only --score, from 1 to {}.",
                     with_commas(model.highest_score()));
  }
  return with_alarm_threshold(model, static_cast<std::uint32_t>(arguments.score.value() - 1));
}

StoredModel with_events_at(const Model& model, const ThresholdArguments& arguments) {
  if (const std::optional<double> rate = arguments.false_alarms_per_hour) {
    const std::optional<EventTally> tally = tally_of(model);
    if (!tally)
      throw InputError("{} does not say how it did in validation. Give --score.", arguments.model);
    const EventCard card{choose_threshold(*tally, *rate), *tally};
    arguments.say("At that threshold, validation {}.", headline_text(card));
    return with_event_threshold(model, card.threshold);
  }
  if (!arguments.positive.empty() || arguments.score.value_or(0) < 1 ||
      arguments.score > EventHead::top_score)
    throw InputError("a detector takes only --score, from 1 to {}, or --false-alarms.",
                     EventHead::top_score);
  return with_event_threshold(model, static_cast<std::uint32_t>(arguments.score.value()));
}

StoredModel with_class_at(const Model& model, const ThresholdArguments& arguments) {
  Labels named{.column_name = {}, .names = {}, .rows = {0}};
  named.names.add(arguments.positive);
  const std::uint32_t positive = class_indices(named, text::class_names(model))[0];
  if (positive == unknown_class) {
    throw InputError("--class must name the class to find, {} or {}.",
                     in_quotes(model.class_name(0)), in_quotes(model.class_name(1)));
  }
  const std::int64_t highest = model.highest_score();
  std::int64_t lead = arguments.score.value_or(1 - highest);
  if (const std::optional<double> wanted = arguments.probability) {
    const Calibration head = require_probabilities(model);
    while (lead <= highest && probability_at(head, lead) < *wanted) ++lead;
  }
  if (lead <= -highest || lead > highest) {
    throw InputError("with that threshold every row would get one answer. A lead is from {} to {}.",
                     1 - highest, highest);
  }
  return with_lead(model, static_cast<std::int32_t>(positive == 1 ? lead : 1 - lead));
}

void threshold_command(const ThresholdArguments& arguments) {
  check_can_write_file(arguments.output);
  if (!arguments.score && !arguments.probability && !arguments.false_alarms_per_hour)
    throw InputError(
        "give the threshold, with --score or --probability. `polycirc eval` lists some.");
  const StoredModel model = StoredModel::load(arguments.model);
  const bool is_anomaly = model->task() == Task::anomaly;
  const bool detects = model->task() == Task::detect;
  if (!detects && arguments.false_alarms_per_hour)
    throw InputError("--false-alarms is for a detector, and {} is not one. Give --score.",
                     arguments.model);
  if (!is_anomaly && !detects && model->class_count() != 2)
    throw InputError("{} has neither two classes nor an alarm, so it has no threshold.",
                     arguments.model);
  const StoredModel changed = (detects      ? with_events_at
                               : is_anomaly ? with_alarm_at
                                            : with_class_at)(*model, arguments);
  changed.save(arguments.output);

  if (arguments.json) return print_json(answer_json(*changed));
  const std::string answer = describe(*changed).answer;
  print_line("Wrote {}. {}", arguments.output, answer.empty() ? "The higher score wins." : answer);
}

}  // namespace

void add_threshold(CLI::App& app) {
  auto [flags, arguments] =
      add_command(app, "threshold", threshold_command,
                  "Move the threshold between two classes, or of an alarm or a detector",
                  "model.pcirc --class fault --probability 0.2 -o keener.pcirc");
  flags.model(arguments.model);
  flags.output(arguments.output, "MODEL", "The file to write");
  flags.text("--class", arguments.positive, "LABEL", "Of two classes, the one to find");
  flags.parsed(
      "--score",
      [&](const std::string& text) {
        const bool is_behind = text.starts_with('-');
        const auto size = static_cast<std::int64_t>(Range{0, limits::tables}.parse(
            text.substr(is_behind ? 1 : 0), "--score, without its sign,"));
        arguments.score = is_behind ? -size : size;
      },
      "N",
      "The least lead at which that class is the answer, or the least score of an anomaly or an "
      "event");
  flags.text("--probability", arguments.probability, "P", "The same by the class's probability")
      ->check(CLI::Range(0.0, 1.0))
      ->excludes("--score");
  flags
      .parsed("--false-alarms", arguments.false_alarms_per_hour, allowed::per_hour, "N/h",
              "The same for a detector, by how it did in validation")
      ->excludes("--score", "--probability", "--class");
}

}  // namespace polycirc::host::cli
