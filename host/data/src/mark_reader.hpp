#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "data/column.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace polycirc::host {

/// Decides what the marks in a number are. 1,5 can only be a decimal, but 1,500 could be a thousand
/// and a half, so those wait until some other cell of the file settles it. Beside decimal commas,
/// 1.500 is in doubt too.
class MarkReader {
 public:
  MarkReader(std::optional<char> decimal_mark, char separator)
      : mark_(decimal_mark), commas_settled_(separator == ';') {}

  void add(std::string_view cell, Column& column, std::uint64_t line) {
    if (const char other = mark_ == '.' ? ',' : '.';
        mark_ && cell.find(other) != std::string_view::npos) {
      if (const auto number = parse_grouped(cell, other, *mark_)) return column.add_number(*number);
    }
    const std::optional<double> decimal = mark_ == '.' ? std::nullopt : parse_decimal_comma(cell);
    if (!decimal) {
      if (!point_ && parse_grouped(cell, '.', ',')) point_ = {std::string(cell), line};
      return column.add_cell(cell);
    }
    has_commas_ = true;
    if (!parse_grouped(cell, ',', '.')) {
      commas_settled_ = true;
    } else if (!comma_) {
      comma_ = {std::string(cell), line};
    }
    column.add_number(*decimal);
  }

  void finish(const std::string& source) const {
    const std::optional<Doubt>& doubt = commas_settled_ ? point_ : comma_;
    if (mark_ || !has_commas_ || !doubt) return;
    throw InputError(
        "{}, line {}: the mark in {} could be for decimals or thousands. Say which is for "
        "decimals, with --decimal comma or --decimal point.",
        source, doubt->line, in_quotes(doubt->cell));
  }

 private:
  struct Doubt {
    std::string cell;
    std::uint64_t line = 0;
  };

  std::optional<char> mark_;
  bool commas_settled_;
  bool has_commas_ = false;
  std::optional<Doubt> comma_;
  std::optional<Doubt> point_;
};

}  // namespace polycirc::host
