#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "data/dataset.hpp"
#include "support/files.hpp"

namespace polycirc::host {

/// What a path says. Either may be empty.
struct PathFields {
  std::string label;
  std::string group;
};

/// The pattern of --paths, such as {group}/{label}/* or {label}_{number}.
class PathPattern {
 public:
  explicit PathPattern(std::string text);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool has_label() const { return text_.find("{label}") != std::string::npos; }
  [[nodiscard]] bool has_group() const { return text_.find("{group}") != std::string::npos; }

  /// `within` is a file's path from the folder that the user named. Its extension need not be in
  /// the pattern, and a pattern with no slash goes by the file's name alone.
  [[nodiscard]] std::optional<PathFields> match(const Path& within) const;

 private:
  std::string text_;
};

// The labels and the groups that paths give.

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

/// A file, and the label that the usual rule gives it.
struct LabelledPath {
  /// From the folder that the user named.
  Path within;
  /// Its folders, and last its name without the extension.
  std::vector<std::string> names;
  std::string label;
  std::size_t recordings = 1;
};

/// Looks at a whole folder, to see whether those labels can be what the user means. Each refusal
/// gives a pattern for --paths that has been tried on the files.
class PathChecks {
 public:
  PathChecks(std::string source, std::vector<LabelledPath> files);

  /// As in subject1/walk and subject2/walk.
  void refuse_numbered_origins() const;
  /// As in hum_01.wav and hum_02.wav.
  void refuse_class_for_each_file(bool windowed) const;
  /// An anomaly model tells normal files by their labels, so no other name may tell them apart.
  void refuse_hidden_faults() const;
  /// As in 0000.wav and 0001.wav, which have no labels at all.
  [[nodiscard]] bool only_number_files() const;

 private:
  /// Nearly every file has a label of its own, and one recording.
  [[nodiscard]] bool name_each_file() const;
  /// The different labels that a pattern gives, or none unless it matches every file.
  [[nodiscard]] std::vector<std::string> labels_by(const std::string& pattern) const;
  /// The pattern, starting with `folders`, that best gathers the files into a few classes.
  [[nodiscard]] std::optional<std::string> pattern_for_names(const std::string& folders = "") const;
  [[nodiscard]] std::string advice_for(const std::string& pattern) const;

  std::string source_;
  std::vector<LabelledPath> files_;
  /// Sorted, with no repeats.
  std::vector<std::string> labels_;
};

/// Refuses two parts of one data set, such as train and val, among the first names of its paths.
void refuse_splits(const std::string& source, const std::set<Path>& outermost);

}  // namespace polycirc::host
