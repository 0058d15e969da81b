#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace polycirc::host {

/// The values are Windows's numbers for them.
enum class Encoding { utf16_little = 1200, utf16_big = 1201, windows_1252 = 1252, utf8 = 65001 };

/// By the system's own converter. Nothing if the bytes are not in that encoding.
std::optional<std::string> to_utf8(std::string_view bytes, Encoding encoding);

void append_utf8(char32_t point, std::string& text);

/// The same for texts that differ only in case, in how an accent is stored, or in what is
/// invisible.
std::string folded(const std::string& text);

}  // namespace polycirc::host
