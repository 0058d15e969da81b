#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace polycirc::host {

/// Weka's format: a header that declares attributes, and then a row on each line.
class Arff {
 public:
  /// Takes a line of the header. False once that was the last. `place` is for messages.
  bool declare(std::string_view line, const std::string& place);
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  /// The cells of a full or a sparse row, or none for a blank line or a comment.
  std::vector<std::string> cells_of(std::string_view line, const std::string& place);

 private:
  std::vector<std::string> names_;
  /// What a sparse row means by leaving a cell out: 0, or a nominal attribute's first value.
  std::vector<std::string> omitted_;
  bool has_met_weight_ = false;
};

}  // namespace polycirc::host
