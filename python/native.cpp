// polycirc._native: arrays in and out of the code that the command line runs.

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <numeric>

#include "emit/export.hpp"
#include "emit/output_folder.hpp"
#include "model/lockstep.hpp"
#include "model/signals.hpp"
#include "stages/answers.hpp"
#include "stages/description.hpp"
#include "stages/events.hpp"
#include "support/progress.hpp"
#include "text/description.hpp"
#include "train/detector.hpp"

namespace polycirc::python {
namespace {

namespace py = pybind11;
using host::Dataset;
using host::StoredModel;
using Names = std::vector<std::string>;
using Indices = std::vector<std::uint32_t>;
/// The distinct labels, each row's place among them, and each row's weight or none.
using GivenLabels = std::optional<std::tuple<Names, Indices, std::vector<double>>>;

/// For each case: each mark's label, its start and its end in seconds, and whether it is a clip's.
using GivenMarks = std::vector<std::vector<std::tuple<std::string, double, double, bool>>>;

/// A message was written for the command line, where X would be a file.
std::string for_python(std::string_view message) {
  std::string text(message);
  constexpr std::string_view line = "X, line ";
  if (text.starts_with(line)) text.replace(0, line.size(), "X, row ");
  if (text.find("--keep") != std::string::npos) text += " In Python, --keep is the parameter keep.";
  if (text.find("--ignore") != std::string::npos) text += " For --ignore, drop the column from X.";
  return text;
}

/// Lets other Python threads run while it lives, and passes on messages and Ctrl-C.
class Unlocked : public host::Listener {
 public:
  void on_note(std::string_view message) override {
    const py::gil_scoped_acquire lock;
    const py::object logger = py::module_::import("logging").attr("getLogger")("polycirc");
    logger.attr("info")("%s", for_python(message));
  }

  void on_warning(std::string_view message) override {
    const py::gil_scoped_acquire lock;
    py::module_::import("polycirc._warnings").attr("warn")(for_python(message));
  }

  void on_progress() override {
    const py::gil_scoped_acquire lock;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  }

 private:
  py::gil_scoped_release unlock_;
};

/// `cells` is a vector of bytes or of other numbers, or a list of text.
host::Column to_column(const std::string& name, const py::handle& cells) {
  if (py::isinstance<py::array_t<std::uint8_t>>(cells)) {
    const auto bytes = cells.cast<py::array_t<std::uint8_t, py::array::c_style>>();
    return {name, {bytes.data(), bytes.data() + bytes.size()}};
  }
  host::Column column(name);
  if (py::isinstance<py::array>(cells)) {
    const auto numbers =
        cells.cast<py::array_t<double, py::array::c_style | py::array::forcecast>>();
    for (const double value : std::span(numbers.data(), static_cast<std::size_t>(numbers.size())))
      column.add_number(value);
  } else {
    for (const std::string& text : cells.cast<Names>()) column.add_cell(host::trimmed(text));
  }
  return column;
}

Dataset to_dataset(const py::list& columns, const Names& names = {}) {
  Dataset data;
  data.source = "X";
  for (const py::handle& cells : columns) {
    const std::size_t index = data.features.size();
    data.features.push_back(
        to_column(names.empty() ? host::positional_name(index) : names.at(index), cells));
  }
  data.rows = data.features.at(0).size();
  if (data.rows > limits::rows || data.features.size() > limits::features) {
    throw host::InputError("X may have at most {} and {}.", host::counted(limits::rows, "row"),
                           host::counted(limits::features, "column"));
  }
  return data;
}

/// Each case is a matrix of time by channels.
host::Recordings to_recordings(const py::list& cases) {
  host::Recordings recordings{.source = "X", .channels = {}, .all = {}};
  for (const py::handle& given : cases) {
    const auto samples =
        given.cast<py::array_t<double, py::array::c_style | py::array::forcecast>>();
    for (py::ssize_t c = 0; recordings.all.empty() && c < samples.shape(1); ++c)
      recordings.channels.push_back(host::positional_name(static_cast<std::size_t>(c)));
    recordings.all.push_back({std::vector(samples.data(), samples.data() + samples.size()),
                              fmt::format("X[{}]", recordings.all.size())});
  }
  if (recordings.channels.size() > host::max_channels)
    throw host::InputError("X may have at most {}. Its shape is (cases, channels, time).",
                           host::counted(host::max_channels, "channel"));
  return recordings;
}

std::optional<host::Labels> to_labels(std::size_t rows, const GivenLabels& given) {
  if (!given) return std::nullopt;
  const auto& [names, indices, weights] = *given;
  if (indices.size() != rows) throw host::InputError("X and y differ in length.");
  host::Labels labels{.column_name = "label", .weights = weights};
  for (const std::string& name : names) labels.names.add(name);
  for (const std::uint32_t label : indices) labels.add(names.at(label));
  return labels;
}

/// So that there is an answer for each case, and no more.
void require_one_window_each(const host::Recordings& recordings, std::size_t length) {
  for (std::size_t r = 0; r < recordings.all.size(); ++r) {
    if (recordings.length_of(r) == length) continue;
    throw host::InputError(
        "{} has {}, and a window has {}. Cut every case to that.", recordings.all[r].place,
        host::counted(recordings.length_of(r), "sample"), host::with_commas(length));
  }
}

/// `given` is columns, or for a model that takes samples, cases.
host::Examples to_examples(const Model& model, const py::list& given, const GivenLabels& labels,
                           host::LabelUse use) {
  const std::optional<Framing> framing = framing_of(model);
  if (!framing) {
    Dataset data = to_dataset(given);
    data.labels = to_labels(data.rows, labels);
    const Unlocked unlocked;
    host::keep_feature_columns(model, data);
    return host::code_examples(model, data, use);
  }
  host::Recordings recordings = to_recordings(given);
  recordings.labels = to_labels(given.size(), labels);
  const Unlocked unlocked;
  if (recordings.channels.size() != framing->channels) {
    throw host::InputError(
        "X has {}, and the model takes {}. Its shape is (cases, channels, time).",
        host::counted(recordings.channels.size(), "channel"), host::framing_text(*framing));
  }
  if (framing->is_windowed()) require_one_window_each(recordings, framing->length);
  return host::code_examples(model, recordings, host::windows_of(*framing, recordings), use);
}

template <class T>
std::optional<T> setting(const py::handle& value, std::string_view name, host::Range range) {
  if (value.is_none()) return std::nullopt;
  return static_cast<T>(range.parse(py::str(value).cast<std::string>(), name));
}

/// An estimator has only the parameters of its task.
host::TrainOptions to_options(const py::dict& settings) {
  const auto given = [&](const char* name) -> py::object { return settings.attr("get")(name); };
  const auto get = [&](const char* name, host::Range range) {
    return setting<std::uint32_t>(given(name), name, range);
  };
  const auto rate = [&](const char* name) -> std::optional<double> {
    if (given(name).is_none()) return std::nullopt;
    return host::allowed::rate(py::str(given(name)).cast<std::string>(), name);
  };
  host::TrainOptions options{
      .seed = setting<std::uint64_t>(given("random_state"), "random_state", host::allowed::seed)
                  .value(),
      .epochs = get("epochs", host::allowed::epochs),
      .tables = get("tables", host::allowed::tables),
      .fan_in = get("fan_in", host::allowed::fan_in),
      .wide = given("wide").cast<bool>(),
      .weight_bits = get("weight_bits", host::allowed::weight_bits),
      .bits = get("bits", host::allowed::bits),
      .shift = get("shift", host::allowed::shift).value_or(0),
      .mirror = given("mirror").cast<bool>(),
      .balanced = !given("class_weight").is_none(),
      .threads = get("n_jobs", host::allowed::threads),
      .counter_bits = get("counter_bits", host::allowed::counter_bits),
      .margin = get("margin", host::allowed::margin),
      .code_limits = {.flash_bytes = get("flash", host::allowed_limit),
                      .ram_bytes = get("ram", host::allowed_limit)},
      .luts = get("luts", host::allowed_limit),
      .task = host::parse_task(given("task").cast<std::string>()),
      .unknown_rate = rate("unknown"),
      .memory_rows = get("memory", host::allowed::memory_rows),
      .slide = get("slide", host::allowed::slide)};
  if (options.task == Task::detect) {
    options.false_alarms_per_hour =
        host::allowed::per_hour(py::str(given("false_alarms")).cast<std::string>(), "false_alarms");
    options.within_seconds =
        host::allowed::seconds(py::str(given("within")).cast<std::string>(), "within");
    options.normal = given("normal").cast<std::optional<Names>>().value_or(Names());
  } else {
    options.false_alarm_rate = rate("false_alarms");
  }
  if (!given("instructions").is_none())
    options.code_limits.set_instructions(py::str(given("instructions")).cast<std::string>(),
                                         "instructions");
  if (const auto sides = given("shape").cast<std::optional<std::vector<py::object>>>()) {
    if (sides->size() != 2 && sides->size() != 3)
      throw host::InputError("shape must be a width and a height, and perhaps the channels.");
    const auto side = [&](std::size_t i) {
      return setting<std::uint32_t>(sides->at(i), "shape", {1, limits::features}).value_or(0);
    };
    options.shape = {side(0), side(1), sides->size() == 3 ? side(2) : 1};
  }
  return options;
}

/// Returns the model, and what a budget found under the keys of `train --json`.
py::tuple to_result(host::Training training) {
  py::dict found;
  if (const std::optional<host::CodeCost>& code = training.bounds.code) {
    found["flash_bytes"] = code->flash_bytes;
    found["ram_bytes"] = code->ram_bytes;
    found["instructions_per_row"] = code->instructions;
    if (code->instructions_per_second > 0)
      found["instructions_per_second"] = code->instructions_per_second;
    if (code->instructions_per_second_at_rest > 0)
      found["instructions_per_second_at_rest"] = code->instructions_per_second_at_rest;
  }
  if (training.bounds.luts) found["luts"] = *training.bounds.luts;
  if (const std::optional<host::Scorecard>& card = training.validation)
    found[card->task() == Task::regress ? "validation_r2" : "validation_accuracy"] =
        card->merit(false);
  return py::make_tuple(std::move(training.model), found);
}

host::LayerOptions to_layer_options(const py::dict& settings) {
  return {setting<unsigned>(settings["layers"], "layers", host::allowed::layers),
          setting<unsigned>(settings["layer_width"], "layer_width", host::allowed::layer_width),
          setting<unsigned>(settings["layer_bits"], "layer_bits", host::allowed::layer_bits)};
}

/// `kept` has the places of the columns that --keep would name.
py::tuple train(const py::list& columns, const Names& names, bool is_frame, const Indices& kept,
                const GivenLabels& labels, const GivenLabels& groups, const py::dict& settings) {
  host::TrainOptions options = to_options(settings);
  options.image_features = host::parse_feature_kind(settings["features"].cast<std::string>());
  options.image_layers = to_layer_options(settings);
  Dataset data = to_dataset(columns, names);
  data.labels = to_labels(data.rows, labels);
  data.groups = to_labels(data.rows, groups);
  for (const std::uint32_t column : kept) data.trusted.insert(data.features.at(column).name());
  if (is_frame) {
    // Training screens the columns of data that has lines, and leaves an array's in their places.
    data.lines.resize(data.rows);
    std::iota(data.lines.begin(), data.lines.end(), 1);
  }
  return to_result([&] {
    const Unlocked unlocked;
    try {
      return host::train(std::move(data), options);
    } catch (const host::InputError& error) {
      throw host::InputError("{}", for_python(error.what()));
    }
  }());
}

host::SignalOptions to_signal_options(const host::Recordings& recordings,
                                      const py::dict& settings) {
  host::SignalOptions signal{
      .features = host::parse_feature_kind(settings["features"].cast<std::string>())};
  signal.turn_degrees = setting<unsigned>(settings["turn"], "turn", host::allowed::turn);
  signal.layers = to_layer_options(settings);
  if (!settings["vectors"].is_none()) {
    Names& axes = signal.vectors.emplace();
    for (const py::handle& vector : settings["vectors"]) {
      if (!py::isinstance<py::sequence>(vector) || py::len(vector) != 3)
        throw host::InputError("vectors takes three channels for each vector, as in [(0, 1, 2)].");
      for (const py::handle& axis : vector)
        axes.push_back(recordings.channels.at(
            setting<std::size_t>(axis, "vectors", {0, recordings.channels.size() - 1})
                .value_or(0)));
    }
  }
  if (!settings["hop"].is_none()) {
    require_one_window_each(recordings, recordings.length_of(0));
    signal.window = {static_cast<double>(recordings.length_of(0))};
    signal.hop = host::Extent::parse(py::str(settings["hop"]), "hop");
  }
  return signal;
}

py::tuple train_on_cases(const py::list& cases, const GivenLabels& labels,
                         const GivenLabels& groups, const py::dict& settings) {
  host::TrainOptions options = to_options(settings);
  // Windows have only the labels that they meet, and a class may have no cases.
  if (labels && options.task == Task::classify && std::get<Names>(*labels).size() > 1)
    options.classes = host::in_natural_order(std::get<Names>(*labels));
  host::Recordings recordings = to_recordings(cases);
  recordings.labels = to_labels(cases.size(), labels);
  recordings.groups = to_labels(cases.size(), groups);
  if (!settings["rate"].is_none())
    recordings.layout.rate_hz = host::parse_rate(py::str(settings["rate"]), "rate");
  const host::SignalOptions signal = to_signal_options(recordings, settings);
  return to_result([&] {
    const Unlocked unlocked;
    return host::train(std::move(recordings), signal, options);
  }());
}

host::Recordings to_marked(const py::list& cases, const GivenMarks& marks, double rate_hz) {
  host::Recordings recordings = to_recordings(cases);
  recordings.layout.rate_hz = rate_hz;
  for (std::size_t r = 0; r < recordings.all.size(); ++r) {
    host::Recording& recording = recordings.all[r];
    recording.file = recording.place;
    const auto length = static_cast<double>(recordings.length_of(r));
    for (const auto& [label, start, end, is_clip] :
         r < marks.size() ? marks[r] : GivenMarks::value_type()) {
      const bool is_within = start >= 0 && start <= end && start * rate_hz <= length;
      if (!is_within) {
        throw host::InputError(
            "y[{}] has an event from {:g} to {:g} s, and {} lasts {:g} s. Give each event's start "
            "and end, in seconds.",
            r, start, end, recording.place, length / rate_hz);
      }
      const auto sample_at = [&](double seconds) {
        return static_cast<std::uint64_t>(std::min(std::round(seconds * rate_hz), length));
      };
      recording.marks.push_back({label, sample_at(start), sample_at(end), is_clip});
    }
  }
  return recordings;
}

host::Recordings to_heard(const Model& model, const py::list& cases, const GivenMarks& marks) {
  host::Recordings recordings =
      to_marked(cases, marks, host::recording_layout(model).rate_hz.value());
  if (recordings.channels.size() == model.feature_count()) return recordings;
  throw host::InputError("X has {}, and the model takes {}. Each case is (channels, time).",
                         host::counted(recordings.channels.size(), "channel"),
                         host::input_text(model));
}

py::dict to_dict(const host::EventCard& card) {
  const host::EventTally& tally = card.tally;
  py::list curve;
  for (const std::uint32_t score : card.curve())
    curve.append(py::dict(py::arg("score") = score,
                          py::arg("detection_rate") = tally.detection_rate(score),
                          py::arg("false_alarms_per_hour") = tally.false_alarms_per_hour(score)));
  return py::dict(py::arg("events") = tally.events, py::arg("found") = card.found(),
                  py::arg("detection_rate") = tally.detection_rate(card.threshold),
                  py::arg("false_alarms") = card.false_alarms(), py::arg("hours") = tally.hours,
                  py::arg("false_alarms_per_hour") = tally.false_alarms_per_hour(card.threshold),
                  py::arg("median_latency_seconds") = card.median_latency_seconds(),
                  py::arg("curve") = curve);
}

/// Returns the model and its bounds, and its validation.
py::tuple train_detector(const py::list& cases, const GivenMarks& marks, const GivenLabels& groups,
                         const py::dict& settings) {
  const host::TrainOptions options = to_options(settings);
  host::Recordings recordings =
      to_marked(cases, marks, host::parse_rate(py::str(settings["rate"]), "rate"));
  recordings.groups = to_labels(cases.size(), groups);
  const host::SignalOptions signal = to_signal_options(recordings, settings);
  auto [training, card] = [&] {
    const Unlocked unlocked;
    return host::train_detector(std::move(recordings), signal, options);
  }();
  return py::make_tuple(to_result(std::move(training)), to_dict(card));
}

/// For each case: each event's label, score, sample and seconds.
auto detect(const StoredModel& model, const py::list& cases) {
  const host::Recordings recordings = to_heard(*model, cases, {});
  const Unlocked unlocked;
  std::vector<std::vector<std::tuple<std::string, std::uint32_t, std::uint64_t, double>>> all;
  host::Lockstep lockstep(*model, false);
  for (const host::Recording& recording : recordings.all) {
    all.emplace_back();
    lockstep.listen(recording, 0, [&](std::uint64_t sample, const Answer& answer) {
      if (answer.class_index == model->class_count()) return;
      all.back().emplace_back(
          model->class_name(answer.class_index), answer.scores[answer.class_index], sample,
          host::Moment(recording, sample, recordings.layout.rate_hz.value()).seconds);
    });
  }
  return all;
}

py::dict judge(const StoredModel& model, const py::list& cases, const GivenMarks& marks,
               const std::string& within) {
  const host::Recordings recordings = to_heard(*model, cases, marks);
  return to_dict([&] {
    const Unlocked unlocked;
    return host::judge_events(*model, recordings, host::events_for(*model, recordings),
                              host::allowed::seconds(within, "within"), host::available_threads());
  }());
}

host::Answers classify(const Model& model, const py::list& given) {
  const host::Examples examples = to_examples(model, given, {}, host::LabelUse::none);
  const Unlocked unlocked;
  host::Answers all;
  host::Lockstep(model, false)
      .classify(examples.rows.view(), [&](std::size_t /*first_row*/, const host::Answers& some) {
        all.classes.insert(all.classes.end(), some.classes.begin(), some.classes.end());
        all.scores.insert(all.scores.end(), some.scores.begin(), some.scores.end());
      });
  return all;
}

StoredModel learn(const StoredModel& model, const py::list& columns, const GivenLabels& labels,
                  const py::object& random_state) {
  const auto seed =
      setting<std::uint64_t>(random_state, "random_state", host::allowed::seed).value();
  const host::Examples examples = to_examples(*model, columns, labels, host::LabelUse::teach);
  const Unlocked unlocked;
  host::require_learning_state(*model);
  return host::with_counters(
      *model, host::Lockstep(*model, true).learn(examples.rows.view(), examples.labels, 1, seed));
}

Names emit(const StoredModel& model, const std::string& format, const std::string& folder,
           const std::string& name, bool learner) {
  const Unlocked unlocked;
  const std::string identifier = host::identifier_for(name, "model", format);
  const host::OutputFolder output(folder, identifier);
  host::FileSet files =
      host::export_model(*model, format, {.name = identifier, .learner = learner}).files;
  output.keep_users_versions(files);
  output.write(files);
  Names written;
  for (const auto& file : files) written.push_back(file.first);
  return written;
}

py::array to_array(const Indices& values) {
  return py::array_t<std::uint32_t>(static_cast<py::ssize_t>(values.size()), values.data());
}

py::bytes to_bytes(const StoredModel& model) {
  return {host::text_of(model->bytes())};
}

}  // namespace

PYBIND11_MODULE(_native, module) {
  py::register_local_exception<host::InputError>(module, "InputError", PyExc_ValueError);
  py::register_local_exception<host::Failure>(module, "Failure", PyExc_OSError);
  module.def("available_threads", host::available_threads);
  py::class_<StoredModel>(module, "Model")
      .def_static("train", train)
      .def_static("train_on_cases", train_on_cases)
      .def_static("train_detector", train_detector)
      .def("detect", detect)
      .def("judge", judge)
      .def("with_event_threshold",
           [](const StoredModel& model, const py::object& score) {
             return host::with_event_threshold(
                 *model,
                 setting<std::uint32_t>(py::str(score), "threshold_", {1, EventHead::top_score})
                     .value());
           })
      .def_static("load", [](const std::string& path) { return StoredModel::load(path); })
      .def("save", [](const StoredModel& model, const std::string& path) { model.save(path); })
      .def("learn", learn)
      .def("emit", emit)
      .def("giving_probabilities",
           [](const StoredModel& model) { return host::giving_probabilities(*model); })
      .def_property_readonly(
          "task", [](const StoredModel& model) { return text::task_name(model->task()); })
      .def_property_readonly("declines",
                             [](const StoredModel& model) { return host::declines(*model); })
      .def_property_readonly("threshold",
                             [](const StoredModel& model) {
                               return model->task() == Task::detect
                                          ? host::event_head_of(*model).shape.threshold
                                          : host::alarm_threshold(*model);
                             })
      .def_property_readonly("scale",
                             [](const StoredModel& model) {
                               const auto [offset, exponent] = host::scale_of(*model).value();
                               return std::pair(offset, exponent);
                             })
      .def("classify",
           [](const StoredModel& model, const py::list& columns) {
             const host::Answers answers = classify(*model, columns);
             return py::make_tuple(to_array(answers.classes), to_array(answers.scores));
           })
      .def_property_readonly("class_names",
                             [](const StoredModel& model) { return text::class_names(*model); })
      .def_property_readonly("feature_names",
                             [](const StoredModel& model) { return text::feature_names(*model); })
      .def_property_readonly(
          "takes_samples", [](const StoredModel& model) { return framing_of(*model).has_value(); })
      .def_property_readonly("dropped_columns",
                             [](const StoredModel& model) {
                               const IndexSpan dropped = model->dropped_columns();
                               Indices places(dropped.size());
                               for (std::size_t i = 0; i < places.size(); ++i)
                                 places[i] = dropped[i];
                               return places;
                             })
      .def_property_readonly("column_count",
                             [](const StoredModel& model) {
                               return model->feature_count() + model->dropped_columns().size();
                             })
      .def(py::pickle(&to_bytes, [](const py::bytes& bytes) {
        return StoredModel::parse(std::string_view{bytes}, "in the pickle");
      }));
}

}  // namespace polycirc::python
