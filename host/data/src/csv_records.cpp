#include "csv_records.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

Record::Mark mark_of(std::string_view line, char separator) {
  if (!line.starts_with('#') && !line.starts_with('%') && !line.starts_with("//") &&
      (!line.starts_with(';') || separator == ';'))
    return Record::Mark::none;
  const std::size_t after = std::min(line.find_first_not_of(line[0]), line.size());
  return line.substr(after).starts_with(' ') ? Record::Mark::before_blank : Record::Mark::bare;
}

/// "12:01:02.345 ->", "12:01:02 >" and "[2024-05-01 12:01:02]".
std::size_t monitors_time_length(std::string_view line) {
  const std::string_view time = line.substr(0, line.find_first_not_of("[0123456789:.- "));
  const std::string_view rest = line.substr(time.size());
  const bool is_closed = rest.starts_with(time.starts_with('[') ? ']' : '>');
  return is_closed && std::ranges::count(time, ':') >= 2 ? time.size() + 1 : 0;
}

}  // namespace

std::size_t Record::filled_cells() const {
  return size() - static_cast<std::size_t>(std::ranges::count(cells, ""));
}

RecordReader::RecordReader(InputStream& in, std::optional<char> separator, std::uint64_t skip_lines)
    : lines_(in) {
  while (line_.number < skip_lines && read_line()) continue;
  std::vector<std::string> first_lines;
  std::size_t semicolons = 0;
  for (std::size_t bytes = 0; first_lines.size() < 60 && bytes < 1 << 20 && read_line();) {
    bytes += line_.text.size() + 1;
    std::string_view text = trimmed(line_.text);
    // Excel's way of naming the separator.
    if (read_ahead_.empty() && line_.text.size() == 5 && text.starts_with("sep=")) {
      separator = separator.value_or(line_.text[4]);
      continue;
    }
    read_ahead_.push_back(line_);
    if (text.empty() || mark_of(text, ';') != Record::Mark::none) continue;
    semicolons += text.ends_with(';') ? 1U : 0U;
    first_lines.emplace_back(text.substr(0, text.size() - (text.ends_with(';') ? 1 : 0)));
  }
  if (!first_lines.empty() && lower_case(first_lines[0]).starts_with("@relation")) {
    read_arff_header();
    return;
  }
  separator_ = separator ? *separator : choose_separator(first_lines);
  lines_end_in_semicolon_ =
      separator_ != ';' && 2 * semicolons >= std::max<std::size_t>(first_lines.size(), 1);
}

bool RecordReader::read_line() {
  if (!lines_.next(line_)) return false;
  line_.text.erase(0, monitors_time_length(line_.text));
  return true;
}

bool RecordReader::take_line() {
  if (read_ahead_.empty()) return read_line();
  line_ = std::move(read_ahead_.front());
  read_ahead_.pop_front();
  return true;
}

std::string RecordReader::place() const {
  return fmt::format("{}, line {}", lines_.name(), line_.number);
}

void RecordReader::read_arff_header() {
  arff_.emplace();
  while (take_line()) {
    if (!arff_->declare(line_.text, place())) return;
  }
  throw InputError("{} is an ARFF file with no @data line. Copy it again.", lines_.name());
}

bool RecordReader::next(Record& record) {
  for (std::uint64_t empty_row = last_empty_row_; take_line(); ++blanks_) {
    if (arff_) {
      record = {arff_->cells_of(line_.text, place()), line_.number};
      if (record.cells.empty() && !trimmed(line_.text).empty()) --blanks_;  // a comment is no gap
    } else {
      split(record);
    }
    record.has_ending = line_.has_ending;
    if (record.filled_cells() == 0) {
      if (record.size() > 1) empty_row = record.line;
      continue;
    }
    last_empty_row_ = empty_row;
    record.blanks_before = blanks_;
    if (record.mark == Record::Mark::none) blanks_ = 0;
    return true;
  }
  return false;
}

std::size_t RecordReader::skip_blanks(std::size_t at) const {
  return std::min(line_.text.find_first_not_of(separator_ == '\t' ? " " : " \t", at),
                  line_.text.size());
}

std::size_t RecordReader::read_quoted(std::size_t at, std::string& cell) {
  constexpr std::size_t longest = std::size_t{64} << 20;
  const std::string& text = line_.text;
  const std::uint64_t first_line = line_.number;
  for (++at;; ++at) {
    while (at == text.size()) {
      if (cell.size() > longest || !take_line()) {
        throw InputError("{}, line {}: a quote is never closed. Add the closing quote.",
                         lines_.name(), first_line);
      }
      cell += '\n';
      at = 0;
    }
    const bool is_escape = text[at] == '"' && text[at + 1] == '"';
    if (text[at] == '"' && !is_escape) return at + 1;
    cell += text[is_escape ? ++at : at];
  }
}

void RecordReader::split(Record& record) {
  std::string& text = line_.text;
  if (lines_end_in_semicolon_ && trimmed(text).ends_with(';')) text.erase(text.rfind(';'));
  record.cells.clear();
  record.line = line_.number;
  record.mark = mark_of(std::string_view(text).substr(skip_blanks(0)), separator_);
  const auto ends_cell = [this](char c) {
    return c == separator_ || (c == '\t' && separator_ == ' ');
  };
  for (std::size_t at = skip_blanks(0);; at = skip_blanks(at + 1)) {
    std::string& cell = record.cells.emplace_back();
    if (text[at] == '"' && record.mark != Record::Mark::before_blank) {
      at = read_quoted(at, cell);
      if (separator_ != ' ') at = skip_blanks(at);
      if (at < text.size() && !ends_cell(text[at])) {
        throw InputError("{}, line {}: text follows a closing quote. Double a quote inside a cell.",
                         lines_.name(), record.line);
      }
    } else {
      const std::size_t start = at;
      while (at < text.size() && !ends_cell(text[at])) ++at;
      cell = trimmed(std::string_view(text).substr(start, at - start));
    }
    if ((separator_ == ' ' ? skip_blanks(at) : at) == text.size()) break;
  }
}

}  // namespace polycirc::host
