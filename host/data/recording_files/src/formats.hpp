#pragma once

#include <map>
#include <string>
#include <string_view>

#include "data/input_stream.hpp"
#include "data/recording_files.hpp"
#include "support/files.hpp"

// Each reader gives the recordings of one file, with the channels, labels and rate that it holds.

namespace polycirc::host {

/// In lower case, with its dot, and without ".gz".
std::string extension_of(const Path& path);

/// If `is_labelled_by_path`, it needs no label column, and its last column is not taken for one.
Recordings read_log(InputStream& in, const RecordingRequest& request, bool is_labelled_by_path);
Recordings read_wav(const std::string& path);
Recordings read_edge_impulse(InputStream& in);
bool is_ts(InputStream& in);
Recordings read_ts(InputStream& in);
Recordings read_npy_cases(InputStream& in, const RecordingRequest& request);
Recordings read_npz_cases(const RecordingRequest& request);

/// The labels of an Edge Impulse export by path, if the folder has its list. A file that has no one
/// label has an empty one.
std::map<Path, std::string> read_info_labels(const Path& folder);

/// Any of those, with the channels and the rate that are asked for.
Recordings read_recording_file(const RecordingRequest& request, bool is_in_folder);
Recordings read_folder(const RecordingRequest& request);
/// By its name, or by a list beside it.
void label_lone_file(Recordings& file, const Path& path);

}  // namespace polycirc::host
