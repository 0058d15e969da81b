#include "input.hpp"

#include "data/recording_files.hpp"
#include "model/signals.hpp"
#include "stages/answers.hpp"
#include "stages/description.hpp"
#include "stages/events.hpp"
#include "support/error.hpp"
#include "text/description.hpp"

namespace polycirc::host::cli {

RecordingRequest InputOptions::recording_request(const DataUse& use) const {
  return {.data = data,
          .layout = layout,
          .windowed = window.has_value(),
          .needs_labels = use.needs_labels,
          .accepts_labels = use.accepts_labels,
          .labels_are_numbers = use.labels_are_numbers,
          .given_rate_hz = layout.rate_hz,
          .each_line = each_line};
}

Recordings InputOptions::load(const RecordingRequest& request) const {
  Recordings recordings = load_recordings(request);
  // An I2S microphone gives the samples as they are.
  if (sensor == hw::Sensor::pdm) hear_through_pdm(recordings);
  return recordings;
}

Dataset load_rows(const DataRequest& request, const DataUse& use, std::optional<ImageShape> shape) {
  return holds_pictures(request.path) ? load_pictures(request, use, shape)
                                      : load_dataset(request, use);
}

StoredModel load_model(const std::string& path, const InputOptions& options) {
  StoredModel model = StoredModel::load(path);
  if (options.normal.empty()) return model;
  if (model->task() != Task::anomaly && model->task() != Task::detect)
    throw InputError(
        "--normal is for an anomaly model or a detector, and {} is not one. Leave it out.", path);
  return with_normal_labels(*model, options.normal);
}

RecordingRequest request_for(const Model& model, const InputOptions& options, const DataUse& use) {
  RecordingRequest request = options.recording_request(use);
  request.layout = recording_layout(model);
  request.windowed = framing_of(model).value().is_windowed() || options.window || options.hop;
  request.channels = text::feature_names(model);
  request.label_name = model.label_name();
  if (options.layout.channel_axis) request.layout.channel_axis = options.layout.channel_axis;
  if (!request.layout.rate_hz) request.layout.rate_hz = options.layout.rate_hz;
  request.model = &model;
  return request;
}

bool takes_recordings(const Model& model, const InputOptions& options) {
  if (framing_of(model)) return true;
  if (options.hop || options.layout.rate_hz || !options.data.group.empty() ||
      options.sensor != hw::Sensor::none || holds_recordings(options.recording_request())) {
    throw InputError(
        "the model takes rows of features, and {} with these flags is recordings. Give it rows, or "
        "train a model on recordings.",
        options.data.path);
  }
  return false;
}

Framing framing_for(const Model& model, const InputOptions& options,
                    std::optional<double> rate_hz) {
  Framing framing = framing_of(model).value();
  if (!options.window && !options.hop) return framing;
  const std::uint32_t window =
      options.window ? options.window->samples(rate_hz, "--window") : framing.length;
  if (framing.is_windowed() ? window != framing.length : window > framing.capacity)
    throw InputError("the model takes {}. Leave out --window.", framing_text(framing));
  if (!framing.is_windowed()) framing.capacity = framing.length = framing.hop = window;
  if (options.hop) framing.hop = options.hop->samples(rate_hz, "--hop");
  return framing;
}

Input load_input(const Model& model, const InputOptions& options, LabelUse use, bool keeps_values) {
  refuse_detector(model, "--vectors");
  if (!takes_recordings(model, options)) {
    const Dataset data = load_rows(options.data, data_use(model.task(), use, &model));
    return {code_examples(model, data, use), {}, {}, data.files};
  }
  Recordings recordings =
      options.load(request_for(model, options, data_use(model.task(), use, &model)));
  const Framing framing = framing_for(model, options, recordings.layout.rate_hz);
  std::vector<Window> windows = windows_of(framing, recordings, options.data.max_rows);
  Examples examples = code_examples(model, recordings, windows, use);
  for (Recording& recording : recordings.all) {
    if (!keeps_values) recording.values = SampleValues();
  }
  return {std::move(examples),  std::move(recordings), std::move(windows), {}, framing,
          options.data.max_rows};
}

}  // namespace polycirc::host::cli
