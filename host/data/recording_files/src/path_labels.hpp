#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/dataset.hpp"
#include "path_pattern.hpp"

// The labels and the groups that paths give.

namespace polycirc::host {

/// A file that is to be labelled.
struct PathToLabel {
  /// From the folder that the user named.
  Path within;
  /// It has labels of its own, in a column, a track or a list, so its path need give none.
  bool has_labels = false;
  std::size_t recordings = 1;
};

struct PathUse {
  /// The folder, or the file if it is the only one, and the pattern of --paths.
  const DataRequest& request;
  DataUse use;
  bool windowed = false;
};

/// By --paths, or by the model's pattern if that fits. Otherwise a label is the first subfolder, or
/// the name up to its first dot, and a folder in which that cannot be meant is refused.
std::vector<PathFields> fields_of_paths(std::span<const PathToLabel> files, const PathUse& use);

}  // namespace polycirc::host
