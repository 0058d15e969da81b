#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/data/input_stream.hpp"

namespace polycirc::host {

/// The cells of one row of text, without their quotes or the spaces around them.
class Record {
 public:
  [[nodiscard]] std::size_t size() const { return ends_.size(); }
  [[nodiscard]] std::string_view operator[](std::size_t index) const {
    const std::size_t start = index == 0 ? 0 : ends_[index - 1];
    return std::string_view{text_}.substr(start, ends_[index] - start);
  }
  /// Where it starts, from 1.
  [[nodiscard]] std::uint64_t line() const { return line_; }

 private:
  friend class RecordReader;
  std::string text_;
  std::vector<std::size_t> ends_;
  std::uint64_t line_ = 0;
};

/// Splits text into records as RFC 4180 does, with any line ending. The separator is the comma,
/// tab, semicolon or bar that best explains the first lines. Empty rows are skipped.
class RecordReader {
 public:
  explicit RecordReader(InputStream& in);

  /// False at the end of the file.
  bool next(Record& record);

 private:
  /// Returns how much of `text` the record takes, or nothing if it may go on beyond it.
  std::optional<std::size_t> parse(std::string_view text, bool is_all, Record& record) const;
  /// Appends the quoted cell at `at`, and returns the place after its closing quote.
  std::optional<std::size_t> parse_quoted(std::string_view text, std::size_t at, bool is_all,
                                          Record& record) const;
  [[nodiscard]] std::size_t skip_blanks(std::string_view text, std::size_t at) const;
  [[nodiscard]] bool ends_cell(char c) const { return c == separator_ || c == '\n' || c == '\r'; }

  InputStream& in_;
  char separator_ = ',';
  std::uint64_t line_ = 1;
};

}  // namespace polycirc::host
