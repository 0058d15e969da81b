#include <windows.h>

#include <cstring>

#include "support/unicode.hpp"

namespace polycirc::host {

std::optional<std::string> to_utf8(std::string_view bytes, Encoding encoding) {
  if (bytes.empty()) return "";
  const auto size = static_cast<int>(bytes.size());
  std::wstring wide(bytes.size(), L'\0');
  int units = size % 2 == 0 ? size / 2 : 0;
  if (encoding == Encoding::utf16_little || encoding == Encoding::utf16_big) {
    std::memcpy(wide.data(), bytes.data(), bytes.size());
    if (encoding == Encoding::utf16_big) {
      for (wchar_t& unit : wide) unit = __builtin_bswap16(unit);
    }
  } else {
    units = ::MultiByteToWideChar(static_cast<UINT>(encoding), MB_ERR_INVALID_CHARS, bytes.data(),
                                  size, wide.data(), size);
  }
  std::string text(3 * static_cast<std::size_t>(units), '\0');
  const int length = ::WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide.data(), units,
                                           text.data(), 3 * units, nullptr, nullptr);
  if (length == 0) return std::nullopt;
  text.resize(static_cast<std::size_t>(length));
  return text;
}

}  // namespace polycirc::host
