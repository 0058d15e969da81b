#pragma once

#include "data/dataset.hpp"

// Part of the target polycirc_recording_files, which the Python module does without.

namespace polycirc::host {

/// Whether it is a PNG or JPEG file by its name, or a folder of mostly those.
bool holds_pictures(const std::string& path);

/// A row for each picture, labelled by its path. They are scaled to the model's shape, or else to
/// `shape`. With neither, small ones that are all alike keep their size.
Dataset load_pictures(const DataRequest& request, const DataUse& use,
                      std::optional<ImageShape> shape = {});

}  // namespace polycirc::host
