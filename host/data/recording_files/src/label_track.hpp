#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats.hpp"

// Labels for parts of a recording.

namespace polycirc::host {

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
/// The track that lies beside a recording, as take.txt does beside take.wav, if there is one.
std::optional<Path> label_track_beside(const Path& recording);
/// Reads what Audacity exports: a start, an end and a label on each line, between tabs.
std::vector<LabelSpan> read_label_track(const Path& path);

/// Leaves a file with a labelled recording for each span, at this rate. A point gives none.
void cut_into_spans(RecordingFile& file, const std::vector<LabelSpan>& spans,
                    std::optional<double> rate_hz);

}  // namespace polycirc::host
