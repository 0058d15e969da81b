#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "support/files.hpp"

// Which of a folder's files are data, and the labels that their paths give them.

namespace polycirc::host {

bool is_folder(const std::string& path);
bool is_picture(const Path& path);
/// Whether pictures far outnumber its other data. A few among recordings only illustrate them.
bool is_mostly_pictures(const Path& folder);

/// In order of bytes, so that it is the same on every machine. It warns of those that it skips.
std::vector<Path> list_data_files(const Path& folder, bool of_pictures);
void refuse_both_splits(const Path& root, std::span<const Path> files);

class PathLabels {
 public:
  explicit PathLabels(Path root) : root_(std::move(root)) {}

  std::string of(const Path& file);

 private:
  Path root_;
  std::set<Path> folders_;
  std::map<Path, std::string> listed_;
};

}  // namespace polycirc::host
