#pragma once

#include <span>

#include "formats.hpp"

namespace polycirc::host {

/// Gives every recording a label and, by --paths, a group. The first of these that a file has wins:
/// a {label} in --paths, its own label column, a track beside it, an Edge Impulse list, its path.
void label_files(std::span<RecordingFile> files, const RecordingRequest& request,
                 std::optional<double> rate_hz);

/// Refuses a label that is empty or not one line.
void check_path_label(const Path& file, const std::string& label);

}  // namespace polycirc::host
