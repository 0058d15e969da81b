#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "separator.hpp"
#include "text_stream.hpp"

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
  /// The empty rows before it, with nothing between but comments.
  [[nodiscard]] std::uint64_t blanks_before() const { return blanks_before_; }
  [[nodiscard]] std::size_t filled_cells() const;
  [[nodiscard]] bool has_comment_mark() const { return mark_ != CommentMark::none; }
  /// In a file of that many columns.
  [[nodiscard]] bool is_comment(std::size_t width) const {
    return mark_ == CommentMark::before_blank || (has_comment_mark() && size() != width);
  }

  void insert_empty_first_cell() { ends_.insert(ends_.begin(), 0); }
  void append_empty_cell() { ends_.push_back(text_.size()); }
  /// Takes the mark off a header that was written as a comment.
  void uncomment();

 private:
  friend class RecordReader;
  std::string text_;
  std::vector<std::size_t> ends_;
  std::uint64_t line_ = 0;
  CommentMark mark_ = CommentMark::none;
  std::uint64_t blanks_before_ = 0;
};

/// Splits text into records as RFC 4180 does, with any line ending. Empty rows are skipped.
class RecordReader {
 public:
  /// With no `separator`, it is guessed. A space stands for any run of spaces and tabs.
  RecordReader(InputStream& in, std::optional<char> separator, std::uint64_t skip_lines);

  [[nodiscard]] char separator() const { return separator_; }

  /// The last line that had only separators and came before some record, or 0.
  [[nodiscard]] std::uint64_t last_empty_row() const { return last_empty_row_; }

  /// False at the end of the file.
  bool next(Record& record);

 private:
  void skip_line();
  /// Returns how much of `text` the record takes, or nothing if it may go on beyond it.
  std::optional<std::size_t> parse(std::string_view text, bool is_all, Record& record) const;
  /// Appends the quoted cell at `at`, and returns the place after its closing quote.
  std::optional<std::size_t> parse_quoted(std::string_view text, std::size_t at, bool is_all,
                                          Record& record) const;
  [[nodiscard]] std::size_t skip_blanks(std::string_view text, std::size_t at) const;
  [[nodiscard]] bool ends_cell(char c) const {
    return c == separator_ || c == '\n' || c == '\r' || (c == '\t' && separator_ == ' ');
  }

  TextStream in_;
  char separator_ = ',';
  std::uint64_t line_ = 1;
  std::uint64_t last_empty_row_ = 0;
  std::uint64_t blanks_ = 0;
};

}  // namespace polycirc::host
