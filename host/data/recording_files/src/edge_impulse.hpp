#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "label_track.hpp"

namespace polycirc::host {

/// The labels that an Edge Impulse export lists in its files called info.labels.
class ListedLabels {
 public:
  struct Entry {
    /// Empty if the file has none, or several.
    std::string label;
    /// Those several. Their times are as they were written, and include their ends.
    std::vector<LabelSpan> spans = {};
  };

  /// Null unless a list in the file's folder, or in one of the two above it, has the file.
  const Entry* find(const Path& file);

 private:
  void read_list(const Path& folder);

  std::set<Path> folders_;
  std::map<Path, Entry> entries_;
};

/// Those spans in seconds. They are written in samples or in milliseconds, and cover their file.
std::vector<LabelSpan> in_seconds(std::vector<LabelSpan> spans, std::size_t samples,
                                  double rate_hz);

}  // namespace polycirc::host
