#pragma once

#include "data/recording_files.hpp"
#include "model/examples.hpp"
#include "polycirc/signal/front_end.hpp"
#include "stages/design.hpp"
#include "stages/stored_model.hpp"

namespace polycirc::host::cli {

/// DATA, and the flags that say how to read it.
struct InputOptions {
  DataRequest data;
  RecordingLayout layout;
  std::optional<Extent> window;
  std::optional<Extent> hop;
  std::optional<LineHolds> each_line;
  /// The labels of normal rows.
  std::vector<std::string> normal;

  /// The microphone through which sound is heard.
  hw::Sensor sensor = hw::Sensor::none;

  /// Reads them, as they are heard.
  [[nodiscard]] Recordings load(const RecordingRequest& request) const;
  /// For training, which has no model to say what the data is.
  [[nodiscard]] RecordingRequest recording_request(const DataUse& use = {}) const;
};

/// What a model is to answer.
struct Input : Examples {
  /// Where each row came from, if the model takes samples. Their values are gone, unless
  /// they were asked for.
  Recordings recordings = {};
  std::vector<Window> windows = {};
  /// Or each row's file, if they are pictures.
  std::vector<std::string> files = {};
  /// How the windows were cut.
  Framing framing = {};
  std::optional<std::size_t> most_windows = {};
};

/// Reads a file of rows, or pictures. `shape` is what those are scaled to, if there is no model.
Dataset load_rows(const DataRequest& request, const DataUse& use,
                  std::optional<ImageShape> shape = {});

/// An anomaly model takes the normal labels of the options in place of its own.
StoredModel load_model(const std::string& path, const InputOptions& options);
/// False for a model of rows, and then it refuses what is plainly recordings.
bool takes_recordings(const Model& model, const InputOptions& options);
/// How to cut recordings for the model. With --window or --hop, a model of whole recordings takes
/// windows too, by default as long as its usual recording.
Framing framing_for(const Model& model, const InputOptions& options, std::optional<double> rate_hz);
/// Reads rows or recordings, whichever the model takes.
Input load_input(const Model& model, const InputOptions& options, LabelUse use,
                 bool keeps_values = false);
/// The request for recordings that have a model's channels.
RecordingRequest request_for(const Model& model, const InputOptions& options, const DataUse& use);

}  // namespace polycirc::host::cli
