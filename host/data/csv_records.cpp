#include "host/data/csv_records.hpp"

#include <algorithm>
#include <utility>

#include "host/support/error.hpp"
#include "host/support/text.hpp"

namespace polycirc::host {
namespace {

constexpr std::size_t max_record_bytes = std::size_t{64} << 20;

/// How often `separator` occurs outside quotes on each of the first lines that are not empty.
std::vector<std::size_t> count_by_line(std::string_view text, char separator) {
  constexpr std::size_t enough_lines = 20;
  std::vector<std::size_t> counts;
  bool in_line = false;
  bool quoted = false;
  for (const char c : text) {
    if (!quoted && (c == '\n' || c == '\r')) {
      if (counts.size() == enough_lines) break;
      in_line = false;
      continue;
    }
    if (!std::exchange(in_line, true)) counts.push_back(0);
    if (c == '"') quoted = !quoted;
    if (c == separator && !quoted) ++counts.back();
  }
  return counts;
}

/// The comma comes last, since it also turns up in numbers and names that another one separates.
char choose_separator(std::string_view text) {
  char best = ',';
  std::ptrdiff_t most_agreeing = 0;
  for (const char separator : {'\t', ';', '|', ','}) {
    const std::vector<std::size_t> counts = count_by_line(text, separator);
    if (counts.empty() || counts[0] == 0) continue;
    const std::ptrdiff_t agreeing = std::count(counts.begin(), counts.end(), counts[0]);
    if (agreeing > most_agreeing) {
      most_agreeing = agreeing;
      best = separator;
    }
  }
  return best;
}

std::uint64_t count_lines(std::string_view text) {
  const auto feeds = std::count(text.begin(), text.end(), '\n');
  return static_cast<std::uint64_t>(feeds > 0 ? feeds : std::count(text.begin(), text.end(), '\r'));
}

}  // namespace

RecordReader::RecordReader(InputStream& in) : in_(in) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (in.peek(byte_order_mark.size()).starts_with(byte_order_mark)) {
    in.consume(byte_order_mark.size());
  }
  const std::string_view start = in.peek(std::size_t{1} << 20);
  if (start.find('\0') != std::string_view::npos) {
    throw InputError("{} is neither UTF-8 text nor an IDX file. Save it as CSV, in UTF-8.",
                     in.name());
  }
  separator_ = choose_separator(start);
}

bool RecordReader::next(Record& record) {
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
    if (!record.text_.empty()) return true;
  }
}

std::size_t RecordReader::skip_blanks(std::string_view text, std::size_t at) const {
  while (at < text.size() && (text[at] == ' ' || text[at] == '\t') && text[at] != separator_) ++at;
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
  for (std::size_t at = 0;; ++at) {
    at = skip_blanks(text, at);
    if (at < text.size() && text[at] == '"') {
      const std::optional<std::size_t> after = parse_quoted(text, at, is_all, record);
      if (!after) return std::nullopt;
      at = skip_blanks(text, *after);
      if (at < text.size() && !ends_cell(text[at])) {
        throw InputError("{}, line {}: text follows a closing quote. Double a quote inside a cell.",
                         in_.name(), line_);
      }
    } else {
      const std::size_t start = at;
      while (at < text.size() && !ends_cell(text[at])) ++at;
      record.text_ += trimmed(text.substr(start, at - start));
    }
    record.ends_.push_back(record.text_.size());

    // One byte more is needed to tell CR from CR LF.
    if (at + 1 >= text.size() && !is_all) return std::nullopt;
    if (at == text.size()) return at;
    if (text[at] != separator_) return at + (text.substr(at).starts_with("\r\n") ? 2 : 1);
  }
}

}  // namespace polycirc::host
