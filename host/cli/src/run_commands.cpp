// predict, eval and learn: the commands that run a model on a target.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "commands.hpp"
#include "model/balance.hpp"
#include "model/confusion.hpp"
#include "model/examples.hpp"
#include "model/lockstep.hpp"
#include "model/stored_model.hpp"
#include "support/text.hpp"
#include "text/description.hpp"

namespace polycirc::host::cli {
namespace {

struct RunArguments : CommonOptions {
  std::string model;
  InputOptions input;
  TargetOptions target;
};

struct PredictArguments : RunArguments {
  bool scores = false;
};

struct LearnArguments : RunArguments {
  std::string output;
  std::optional<std::uint32_t> epochs;
  std::uint64_t seed = 1;
  std::optional<bool> balanced;
};

Lockstep open_lockstep(const Model& model, const TargetOptions& target) {
  return {model, target.design.learner, target.name, open_target(model, target)};
}

double per_row(const RowCost& cost) {
  return std::round(10 * cost.total / static_cast<double>(cost.rows)) / 10;
}

void add_target_keys(const Lockstep& lockstep, const std::string& name, Json& json) {
  json["target"] = name;
  if (lockstep.is_host()) return;
  json["mismatches"] = lockstep.mismatches();
  if (const RowCost cost = lockstep.cost(); cost.rows > 0)
    json[cost.unit + "_per_row"] = per_row(cost);
}

void print_target_line(const Lockstep& lockstep, const std::string& name) {
  if (lockstep.is_host()) return;
  const RowCost cost = lockstep.cost();
  print_line("On {}: {} with the host{}.", name, counted(lockstep.mismatches(), "mismatch"),
             cost.rows == 0 ? "" : fmt::format("; {} per row: {}", cost.unit, per_row(cost)));
}

Json confusion_json(const Confusion& confusion, std::span<const std::string> names) {
  Json classes = Json::array();
  for (std::size_t c = 0; c < names.size(); ++c) {
    classes.push_back(
        {{"label", names[c]},
         {"rows", confusion.rows_of(c)},
         {"accuracy", confusion.rows_of(c) > 0 ? Json(confusion.accuracy_of(c)) : Json()}});
  }
  return {{"rows", confusion.rows()},
          {"accuracy", confusion.accuracy()},
          {"balanced_accuracy", confusion.balanced_accuracy()},
          {"per_class", classes},
          {"confusion", confusion.counts()}};
}

void print_confusion(const Confusion& confusion, std::span<const std::string> names) {
  constexpr std::size_t widest_matrix = 30;
  const bool with_matrix = names.size() <= widest_matrix;
  std::vector<std::vector<std::string>> lines = {{"label", "rows", "right"}};
  for (std::size_t c = 0; c < names.size(); ++c) {
    std::vector<std::string> row = {
        printable(names[c]), with_commas(confusion.rows_of(c)),
        confusion.rows_of(c) > 0 ? percent(confusion.accuracy_of(c)) : "-"};
    if (with_matrix) {
      lines[0].push_back((c == 0 ? "  taken for " : "") + printable(names[c]));
      for (const std::uint64_t count : confusion.counts()[c]) {
        row.push_back(count == 0 ? "." : std::to_string(count));
      }
    }
    lines.push_back(row);
  }
  print_line("");
  print_columns(lines, 1);
  if (!with_matrix) print_line("\nThe confusion matrix is in the output of --json.");
}

/// Where a window or a recording lies in its file.
struct Place {
  std::string file;
  std::uint64_t first_sample = 0;
  std::uint64_t samples = 0;
  /// Its start and its end, if the rate is known.
  std::optional<std::pair<double, double>> seconds = {};
};

std::optional<Place> place_of(const Input& input, std::size_t row) {
  if (input.windows.empty()) return std::nullopt;
  const Window& window = input.windows[row];
  const Recording& recording = input.recordings.all[window.recording];
  Place place{recording.file, recording.first_sample + window.first, window.length};
  if (const std::optional<double> rate = input.recordings.layout.rate_hz) {
    const double start =
        recording.start_seconds.value_or(static_cast<double>(recording.first_sample) / *rate) +
        window.first / *rate;
    place.seconds = {start, start + window.length / *rate};
  }
  return place;
}

Json place_json(const Place& place) {
  Json json = {
      {"file", place.file}, {"first_sample", place.first_sample}, {"samples", place.samples}};
  if (place.seconds)
    json.update({{"start_seconds", place.seconds->first}, {"end_seconds", place.seconds->second}});
  return json;
}

std::string place_text(const Place& place) {
  return fmt::format(
      "\t{}\t{}",
      place.seconds ? fmt::format("{:.3f}\t{:.3f}", place.seconds->first, place.seconds->second)
                    : fmt::format("{}\t{}", place.first_sample, place.first_sample + place.samples),
      printable(place.file));
}

void predict_command(const PredictArguments& arguments) {
  check_target(arguments.target);
  const StoredModel model = StoredModel::load(arguments.model);
  const Input examples = load_input(*model, arguments.input, LabelUse::none);
  const std::vector<std::string> names = text::class_names(*model);

  Json json = {{"rows", examples.rows.view().size()}, {"class_names", names}};
  Lockstep lockstep = open_lockstep(*model, arguments.target);
  lockstep.classify(examples.rows.view(), [&](std::size_t first_row, const Answers& answers) {
    lockstep.require_agreement();  // before a wrong answer is printed
    for (std::size_t row = 0; row < answers.classes.size(); ++row) {
      const std::string& label = names[answers.classes[row]];
      const auto scores = answers.scores_of(row);
      const std::optional<Place> place = place_of(examples, first_row + row);
      if (arguments.json) {
        json["predictions"].push_back(label);
        if (place) json["windows"].push_back(place_json(*place));
        if (arguments.scores) json["scores"].push_back(std::vector(scores.begin(), scores.end()));
      } else {
        print_line("{}{}{}", label, place ? place_text(*place) : "",
                   arguments.scores ? fmt::format("\t{}", fmt::join(scores, "\t")) : "");
      }
    }
  });
  add_target_keys(lockstep, arguments.target.name, json);
  if (arguments.json) print_json(json);
}

void eval_command(const RunArguments& arguments) {
  check_target(arguments.target);
  const StoredModel model = StoredModel::load(arguments.model);
  const Input examples = load_input(*model, arguments.input, LabelUse::score);
  const std::vector<std::string> names = text::class_names(*model);

  Confusion confusion(names.size());
  Lockstep lockstep = open_lockstep(*model, arguments.target);
  lockstep.classify(examples.rows.view(), [&](std::size_t first_row, const Answers& answers) {
    confusion.add(std::span(examples.labels).subspan(first_row), answers.classes);
  });

  if (arguments.json) {
    Json json = confusion_json(confusion, names);
    add_target_keys(lockstep, arguments.target.name, json);
    print_json(json);
  } else {
    print_line("Accuracy {}.", accuracy_text(confusion));
    print_target_line(lockstep, arguments.target.name);
    print_confusion(confusion, names);
  }
  lockstep.require_agreement();
}

void learn_command(const LearnArguments& arguments) {
  TargetOptions target = arguments.target;
  target.design.learner = true;
  check_target(target);
  check_can_write_file(arguments.output);
  for (const std::string& input : {arguments.input.data.path, arguments.input.data.labels_path}) {
    refuse_overwriting(input, arguments.output);
  }
  StoredModel model = StoredModel::load(arguments.model);
  LearningState state = require_learning_state(*model);
  const Input examples = load_input(*model, arguments.input, LabelUse::teach);
  if (const std::optional<bool> balanced = arguments.balanced) {
    const std::vector<std::uint32_t> head_starts =
        *balanced ? balancing_head_starts(examples.labels, model->class_count(), state.margin)
                  : std::vector<std::uint32_t>{};
    state.head_starts = head_starts;
    model = StoredModel(*model, {.learning_state = state});
  }
  const std::uint32_t epochs = arguments.epochs.value_or(1);

  Lockstep lockstep = open_lockstep(*model, target);
  const std::vector<std::int8_t> counters =
      lockstep.learn(examples.rows.view(), examples.labels, epochs, arguments.seed);
  lockstep.require_agreement();
  with_counters(*model, counters).save(arguments.output);

  if (arguments.json) {
    Json json = {{"rows", examples.labels.size()}, {"epochs", epochs}};
    add_target_keys(lockstep, target.name, json);
    print_json(json);
  } else {
    print_line("Learnt {} for {} and wrote {}.", counted(examples.labels.size(), "row"),
               counted(epochs, "epoch"), arguments.output);
    print_target_line(lockstep, target.name);
  }
}

}  // namespace

void add_predict(CLI::App& app) {
  auto [flags, arguments] =
      add_command(app, "predict", predict_command, "Print a label for each row or window",
                  "model.pcirc readings.csv --scores");
  flags.model(arguments.model);
  flags.input(arguments.input);
  flags->add_flag("--scores", arguments.scores, "Add each class's votes, after tabs");
  flags.target(arguments.target);
  flags.design(arguments.target.design);
}

void add_eval(CLI::App& app) {
  auto [flags, arguments] =
      add_command(app, "eval", eval_command, "Score a model, on the host or a chip",
                  "model.pcirc readings.csv --on verilator");
  flags.model(arguments.model);
  flags.input(arguments.input);
  flags.target(arguments.target);
  flags.design(arguments.target.design);
}

void add_learn(CLI::App& app) {
  auto [flags, arguments] =
      add_command(app, "learn", learn_command, "Go on learning, by the rule that devices use",
                  "model.pcirc readings.csv -o newer.pcirc --on microbit");
  flags.model(arguments.model);
  flags.input(arguments.input);
  flags.output(arguments.output, "MODEL", "The file to write");
  flags.schedule(arguments.epochs, arguments.seed, "1");
  flags.class_weight(arguments.balanced,
                     "Balance it for these rows' classes, or not at all (default: as it is)");
  flags.target(arguments.target);
  flags.design(arguments.target.design);
}

}  // namespace polycirc::host::cli
