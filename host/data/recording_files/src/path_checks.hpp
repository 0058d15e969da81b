#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace polycirc::host {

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
