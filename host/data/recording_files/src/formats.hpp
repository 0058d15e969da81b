#pragma once

#include <string>

#include "clock.hpp"
#include "data/input_stream.hpp"
#include "data/recording_files.hpp"
#include "support/files.hpp"

// Each reader gives the recordings of one file, with the channels, labels and rate that it holds.

namespace polycirc::host {

/// The recordings of one file, or of the files that are the sensors of one take.
struct RecordingFile : Recordings {
  /// What its label goes by: the file, or what the names of a take's files have in common.
  Path path = {};
  std::vector<std::string> sensors = {};
  /// A log's columns may be anything, and not only channels.
  bool is_log = false;
  std::string clock_name = {};
  RateBasis basis = RateBasis::known;
};

/// In lower case, with its dot, and without ".gz".
std::string extension_of(const Path& path);
/// Without either of those.
Path without_extension(const Path& path);

/// If `is_labelled_by_path`, it needs no label column, and its last column is not taken for one.
RecordingFile read_log(InputStream& in, RecordingRequest request, bool is_labelled_by_path);
Recordings read_sound(InputStream& in);
/// The same for a plain file, which is decoded again whenever its values are read.
Recordings stream_sound(const std::string& path);
Recordings read_edge_impulse(InputStream& in);
bool is_ts(InputStream& in);
Recordings read_ts(InputStream& in);
Recordings read_npy_cases(InputStream& in, const RecordingRequest& request);
Recordings read_npz_cases(const RecordingRequest& request);

/// Any of those, with the channels that are asked for. It may have no recordings.
RecordingFile read_recording_file(const RecordingRequest& request, bool is_in_folder);

}  // namespace polycirc::host
