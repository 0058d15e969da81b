#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "data/input_stream.hpp"

namespace polycirc::host {

struct Line {
  /// In UTF-8, without its ending.
  std::string text;
  /// From 1.
  std::uint64_t number = 0;
  bool has_ending = true;
};

/// The lines of a file in UTF-8, UTF-16 or Windows-1252, with any line ending.
class TextLines {
 public:
  explicit TextLines(InputStream& in);

  [[nodiscard]] const std::string& name() const { return file_.name(); }
  /// False at the end of the file.
  bool next(Line& line);

 private:
  InputStream& bytes() { return converted_ ? *converted_ : file_; }
  void skip_zeros();

  InputStream& file_;
  std::optional<InputStream> converted_;
  std::uint64_t number_ = 0;
};

}  // namespace polycirc::host
