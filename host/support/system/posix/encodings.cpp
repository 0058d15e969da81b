#include <iconv.h>

#include <cstdint>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/unicode.hpp"

namespace polycirc::host {

std::optional<std::string> to_utf8(std::string_view bytes, Encoding encoding) {
  const char* const name = encoding == Encoding::utf8           ? "UTF-8"
                           : encoding == Encoding::windows_1252 ? "CP1252"
                           : encoding == Encoding::utf16_big    ? "UTF-16BE"
                                                                : "UTF-16LE";
  std::string text(3 * bytes.size(), '\0');  // no byte becomes more than three
  iconv_t converter = ::iconv_open("UTF-8", name);
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw Failure("this system cannot read {}: {}. Save the file in UTF-8.", name, last_error());
  char* from = const_cast<char*>(bytes.data());
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  ::iconv(converter, &from, &unread, &to, &room);
  ::iconv_close(converter);
  if (unread > 0) return std::nullopt;
  text.resize(text.size() - room);
  return text;
}

}  // namespace polycirc::host
