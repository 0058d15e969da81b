#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace polycirc::host {

/// A user's text made safe for a terminal: control characters become escapes.
std::string printable(std::string_view text);
/// The same for each line.
std::string printable_lines(std::string_view text);
/// The same in quotes, and cut short if it is long.
std::string in_quotes(std::string_view text);
/// True if no shell or makefile would misread it.
bool is_plain_path(std::string_view path);
/// A path as one word of a command that the user may paste into a shell.
std::string shell_word(std::string_view path);

/// "12,345"
std::string with_commas(std::uint64_t number);
/// "1 row", "12,345 rows". A noun that ends in s or tch gets "es".
std::string counted(std::uint64_t count, std::string_view noun);
/// "97.62 %"
std::string percent(double fraction);

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);

inline std::span<const std::uint8_t> bytes_of(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}
inline std::string_view text_of(std::span<const std::uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace polycirc::host
