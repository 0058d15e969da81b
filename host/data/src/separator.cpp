#include "csv_records.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "support/text.hpp"

namespace polycirc::host {
namespace {

/// Each quoted stretch becomes a letter. A tab after a comma only lines up the columns.
std::string without_quotes(std::string_view line) {
  std::string plain;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '\t' && (plain.ends_with(',') || plain.ends_with(';'))) continue;
    const bool opens =
        line[at] == '"' && (plain.empty() || plain.find_last_of(" \t,;|q") + 1 == plain.size());
    plain += opens ? 'q' : line[at];
    if (opens) at = std::min(line.find('"', at + 1), line.size());
  }
  return plain;
}

std::size_t count_separators(std::string_view line, char separator) {
  if (separator != ' ') return static_cast<std::size_t>(std::ranges::count(line, separator));
  line = trimmed(line);
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  std::size_t runs = 0;
  for (std::size_t i = 1; i < line.size(); ++i)
    runs += is_blank(line[i]) && !is_blank(line[i - 1]) ? 1U : 0U;
  return runs;
}

/// How many lines have the commonest count of this separator, other than none.
std::size_t agreement(const std::vector<std::string>& lines, char separator) {
  std::map<std::size_t, std::size_t> lines_by_count;
  std::size_t most = 0;
  for (const std::string& line : lines) {
    if (const std::size_t count = count_separators(line, separator); count > 0)
      most = std::max(most, ++lines_by_count[count]);
  }
  return most;
}

/// True if every comma is between two digits and is the only one in its word, as in "1,5 2,25".
bool has_only_decimal_commas(const std::vector<std::string>& lines) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  for (const std::string& line : lines) {
    bool in_number = false;
    for (std::size_t i = 0; i < line.size(); ++i) {
      if (line[i] == ' ' || line[i] == '\t') in_number = false;
      if (line[i] != ',') continue;
      if (in_number || i == 0 || i + 1 == line.size() || !is_digit(line[i - 1]) ||
          !is_digit(line[i + 1]))
        return false;
      in_number = true;
    }
  }
  return true;
}

}  // namespace

char choose_separator(std::vector<std::string> lines) {
  for (std::string& line : lines) line = without_quotes(line);
  // The comma comes late, since it also turns up in numbers and names that another one separates.
  char best = ',';
  std::size_t most_agreeing = 0;
  for (const char separator : {'\t', ';', '|', ','}) {
    if (const std::size_t agreeing = agreement(lines, separator); agreeing > most_agreeing) {
      most_agreeing = agreeing;
      best = separator;
    }
  }
  // Spaces turn up in every kind of file, so they count only where nothing else will do.
  const std::size_t by_spaces = agreement(lines, ' ');
  const bool commas_explained =
      best == ',' && by_spaces >= most_agreeing && has_only_decimal_commas(lines);
  return by_spaces > 0 && (by_spaces > 2 * most_agreeing || commas_explained) ? ' ' : best;
}

}  // namespace polycirc::host
