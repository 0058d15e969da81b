#include "csv_records.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

constexpr std::size_t max_record_bytes = std::size_t{64} << 20;

std::uint64_t count_lines(std::string_view text) {
  const auto feeds = std::count(text.begin(), text.end(), '\n');
  return static_cast<std::uint64_t>(feeds > 0 ? feeds : std::count(text.begin(), text.end(), '\r'));
}

}  // namespace

std::size_t Record::filled_cells() const {
  std::size_t filled = 0;
  for (std::size_t i = 0; i < size(); ++i) filled += (*this)[i].empty() ? 0U : 1U;
  return filled;
}

void Record::uncomment() {
  const std::size_t marker = std::min(text_.find_first_not_of("#%/; "), ends_[0]);
  text_.erase(0, marker);
  for (std::size_t& end : ends_) end -= marker;
  if (ends_[0] == 0 && size() > 1) ends_.erase(ends_.begin());
  mark_ = CommentMark::none;
}

RecordReader::RecordReader(InputStream& in, std::optional<char> separator, std::uint64_t skip_lines)
    : in_(in) {
  while (line_ <= skip_lines && !in_.peek(1).empty()) skip_line();
  const std::string_view start = in_.peek(std::size_t{1} << 20);
  // Excel's way of naming the separator.
  const bool is_named =
      start.size() > 5 && start.starts_with("sep=") && (start[5] == '\r' || start[5] == '\n');
  separator_ = separator ? *separator : is_named ? start[4] : choose_separator(start);
  if (is_named) in_.consume(5);
}

void RecordReader::skip_line() {
  while (!in_.peek(1).empty() && in_.peek(1)[0] != '\r' && in_.peek(1)[0] != '\n') in_.consume(1);
  in_.consume(in_.peek(2).starts_with("\r\n") ? 2 : std::min<std::size_t>(1, in_.peek(1).size()));
  ++line_;
}

bool RecordReader::next(Record& record) {
  std::uint64_t empty_row = last_empty_row_;
  for (std::size_t wanted = 1 << 12;;) {
    const std::string_view text = in_.peek(wanted);
    if (text.empty()) return false;
    const std::optional<std::size_t> length = parse(text, text.size() < wanted, record);
    if (!length) {
      if (text.size() > max_record_bytes) {
        throw InputError("{}, line {}: the row is over {} MiB long. Look for an unclosed quote.",
                         in_.name(), line_, max_record_bytes >> 20);
      }
      wanted = 2 * text.size();
      continue;
    }
    line_ += count_lines(text.substr(0, *length));
    in_.consume(*length);
    if (!record.text_.empty()) {
      last_empty_row_ = empty_row;
      record.blanks_before_ = blanks_;
      if (!record.has_comment_mark()) blanks_ = 0;
      return true;
    }
    ++blanks_;
    if (record.size() > 1) empty_row = record.line();
  }
}

std::size_t RecordReader::skip_blanks(std::string_view text, std::size_t at) const {
  while (at < text.size() && (text[at] == ' ' || text[at] == '\t') &&
         (text[at] != separator_ || separator_ == ' ')) {
    ++at;
  }
  return at;
}

std::optional<std::size_t> RecordReader::parse_quoted(std::string_view text, std::size_t at,
                                                      bool is_all, Record& record) const {
  for (;;) {
    const std::size_t close = text.find('"', at + 1);
    if (close == std::string_view::npos) {
      if (!is_all) return std::nullopt;
      throw InputError("{}, line {}: a quote is never closed. Add the closing quote.", in_.name(),
                       line_);
    }
    record.text_ += text.substr(at + 1, close - at - 1);
    at = close + 1;
    if (at == text.size() || text[at] != '"') return at;
    record.text_ += '"';
  }
}

std::optional<std::size_t> RecordReader::parse(std::string_view text, bool is_all,
                                               Record& record) const {
  record.text_.clear();
  record.ends_.clear();
  record.line_ = line_;
  record.mark_ = comment_mark(text.substr(skip_blanks(text, 0)), separator_);
  for (std::size_t at = 0;; ++at) {
    at = skip_blanks(text, at);
    if (at < text.size() && text[at] == '"' && record.mark_ != CommentMark::before_blank) {
      const std::optional<std::size_t> after = parse_quoted(text, at, is_all, record);
      if (!after) return std::nullopt;
      at = separator_ == ' ' ? *after : skip_blanks(text, *after);
      if (at < text.size() && !ends_cell(text[at])) {
        throw InputError("{}, line {}: text follows a closing quote. Double a quote inside a cell.",
                         in_.name(), line_);
      }
    } else {
      const std::size_t cell = at;
      while (at < text.size() && !ends_cell(text[at])) ++at;
      record.text_ += trimmed(text.substr(cell, at - cell));
    }
    record.ends_.push_back(record.text_.size());

    if (separator_ == ' ') {
      const std::size_t next = skip_blanks(text, at);
      if (next > at && next < text.size() && !ends_cell(text[next])) continue;
      at = next;
    }
    // One byte more is needed to tell CR from CR LF.
    if (at + 1 >= text.size() && !is_all) return std::nullopt;
    if (at == text.size()) return at;
    if (text[at] != separator_) return at + (text.substr(at).starts_with("\r\n") ? 2 : 1);
  }
}

}  // namespace polycirc::host
