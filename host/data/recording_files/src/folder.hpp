#pragma once

#include <vector>

#include "formats.hpp"

namespace polycirc::host {

/// The files that hold a folder's samples: at least one, and each with a recording. It warns of the
/// others.
std::vector<RecordingFile> read_folder(const RecordingRequest& request);

}  // namespace polycirc::host
