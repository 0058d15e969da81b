#pragma once

#include "data/recording_files.hpp"

namespace polycirc::host {

/// Leaves out, with a warning, those of a log's channels that count its lines or number its takes.
/// They predict the label in training, and say nothing in the field.
void leave_out_leaks(Recordings& recordings, const RecordingRequest& request);

}  // namespace polycirc::host
