#pragma once

#include <optional>
#include <string>
#include <vector>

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

}  // namespace polycirc::host
