#include "text_lines.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/unicode.hpp"

namespace polycirc::host {

/// The encoding is not left to a statistical detector, since a log is nearly all digits: those of
/// ICU, uchardet and libmagic each take some small logs for another encoding.
TextLines::TextLines(InputStream& in) : file_(in) {
  const std::string_view start = in.peek(2).substr(0, 2);
  const bool is_big = start == "\xFE\xFF" || start.find('\0') == 0;
  if (!is_big && start != "\xFF\xFE" && start.find('\0') != 1) return;
  constexpr std::size_t most_bytes = std::size_t{1} << 30;
  std::optional<std::string> text =
      to_utf8(in.peek_all(most_bytes), is_big ? Encoding::utf16_big : Encoding::utf16_little);
  if (!text) throw InputError("{} is not text, or is damaged UTF-16. Save it as CSV.", name());
  converted_.emplace(name(), std::move(*text));
}

bool TextLines::next(Line& line) {
  constexpr std::size_t longest = std::size_t{256} << 20;
  std::string_view raw;
  std::size_t end = 0;
  for (std::size_t wanted = 1 << 12;; wanted = 2 * raw.size()) {
    raw = bytes().peek(wanted);
    const auto ends_line = [](char c) { return c == '\n' || c == '\r' || c == '\0'; };
    end = static_cast<std::size_t>(std::ranges::find_if(raw, ends_line) - raw.begin());
    if (end + 1 < raw.size() || raw.size() < wanted) break;  // one more tells CR from CR LF
    if (end > longest) {
      throw InputError("{}, line {} is over {} MiB long, which is the limit. Split it.", name(),
                       number_ + 1, longest >> 20);
    }
  }
  if (raw.empty()) return false;
  line.number = ++number_;
  line.has_ending = end < raw.size();
  line.text = raw.substr(0, end);
  const std::string_view ending = raw.substr(end, raw.substr(end).starts_with("\r\n") ? 2 : 1);
  bytes().consume(end + ending.size());
  if (ending.starts_with('\0')) {
    skip_zeros();
    line.text.clear();
  }
  if (std::ranges::all_of(line.text, [](unsigned char c) { return c < 0x80; })) return true;

  std::optional<std::string> text = to_utf8(line.text, Encoding::utf8);
  if (!text) text = to_utf8(line.text, Encoding::windows_1252);
  if (!text) {
    throw InputError("{}, line {} is not text in UTF-8 or Windows-1252. Save it in UTF-8.", name(),
                     number_);
  }
  line.text = text->substr(text->starts_with("\uFEFF") ? 3 : 0);
  return true;
}

/// A power cut leaves the rest of a block as zeros, and the logger may go on after them.
void TextLines::skip_zeros() {
  std::size_t zeros = 1;
  for (; bytes().peek(1).starts_with('\0'); ++zeros) bytes().consume(1);
  if (number_ == 1 || (zeros < 8 && !bytes().peek(1).empty())) {
    throw InputError(
        "{} is not text, IDX or NumPy data: line {} has a zero byte. If it is a workbook or an "
        "archive, save its data as CSV.",
        name(), number_);
  }
  warn(
      fmt::format("{}, line {} breaks off in zero bytes, as after a power cut. What it has before "
                  "them is skipped.",
                  name(), number_));
  --number_;
}

}  // namespace polycirc::host
