#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "formats.hpp"

namespace polycirc::host {

// Labels for parts of a recording.

struct LabelSpan {
  /// In seconds from the recording's start. They are the same for a point.
  double start = 0;
  double end = 0;
  /// It may be empty.
  std::string label;
  /// For messages.
  std::string place;
};

/// By its first line.
bool is_label_track(const Path& path, bool may_be_empty);
/// Reads what Audacity exports: a start, an end and a label on each line, between tabs.
std::vector<LabelSpan> read_label_track(const Path& path);

/// Leaves a file with a labelled recording for each span, at this rate. A point gives none.
void cut_into_spans(RecordingFile& file, const std::vector<LabelSpan>& spans,
                    std::optional<double> rate_hz);
/// Leaves its recordings whole, with a mark for each span and each point.
void mark_spans(RecordingFile& file, const std::vector<LabelSpan>& spans,
                std::optional<double> rate_hz);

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
