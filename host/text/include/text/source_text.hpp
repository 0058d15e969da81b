#pragma once

#include <fmt/format.h>

#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// What every generator of source text needs. A user's names only ever reach it through here.

namespace polycirc::text {

/// Source text, built a line at a time.
class Lines {
 public:
  template <class... Args>
  void add(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Args>(args)...);
    text_ += '\n';
  }
  /// Items between commas, as many to a line as fit.
  void add_list(std::string_view indent, std::span<const std::string> items);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
};

/// The nearest thing to `text` that is an identifier in Verilog, SystemVerilog, C and C++ alike.
/// `kind` goes before one that is reserved or starts with a digit.
std::string identifier(std::string_view text, const std::string& kind = "model");
/// An `identifier` for a pair of C files. `kind` also goes before one whose header would hide a
/// standard header, on any file system, or whose names would clash with one's.
std::string c_file_stem(std::string_view text, const std::string& kind = "model");
/// Upper-case endings for the names of constants, all different.
std::vector<std::string> distinct_suffixes(std::span<const std::string> names);
/// Lower-case names for the members of a C structure, all different. `kind` goes before one that
/// C or C++ would not take.
std::vector<std::string> distinct_members(std::span<const std::string> names,
                                          const std::string& kind);
std::string upper_case(std::string_view text);

/// In quotes, and safe inside any comment of those languages.
std::string comment_text(std::string_view text);
/// Safe inside a cell of a Markdown table.
std::string markdown_text(std::string_view text);

/// The bytes of the character that starts `text`, if it would control a terminal or reorder a
/// line, and otherwise 0.
std::size_t control_length(std::string_view text);
/// With each byte of those written as \x1b is.
std::string without_controls(std::string_view text);

}  // namespace polycirc::text
