#include "arff.hpp"

#include <algorithm>
#include <utility>

#include "data/column.hpp"
#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

struct ArffToken {
  std::string text;
  /// A comma or a brace that is not in quotes, or else zero.
  char mark = 0;
  /// Only spaces lie between it and the word before.
  bool follows_word = false;
};

/// Up to any comment.
std::vector<ArffToken> arff_tokens(std::string_view line, const std::string& place) {
  std::vector<ArffToken> tokens;
  for (std::size_t at = 0, word_end = std::string_view::npos;;) {
    const std::size_t start = line.find_first_not_of(" \t", at);
    if (start == std::string_view::npos || line[start] == '%') return tokens;
    ArffToken& token = tokens.emplace_back();
    const char first = line[start];
    if (first == ',' || first == '{' || first == '}') {
      token.mark = first;
      at = start + 1;
    } else if (first == '\'' || first == '"') {
      for (at = start + 1; at < line.size() && line[at] != first; ++at)
        token.text += line[line[at] == '\\' && at + 1 < line.size() ? ++at : at];
      if (at++ == line.size())
        throw InputError("{}: a quote is never closed. Add the closing quote.", place);
    } else {
      token.follows_word = at == word_end && line.find_first_not_of(' ', at) == start;
      at = word_end = std::min(line.find_first_of(" \t,{}%", start), line.size());
      token.text = line.substr(start, at - start);
    }
  }
}

/// People leave out quotes, so spaces part values only if that does not make too many.
std::vector<std::string> full_row(const std::vector<ArffToken>& tokens, std::size_t width) {
  const auto commas = static_cast<std::size_t>(std::ranges::count(tokens, ',', &ArffToken::mark));
  const bool joins_words = tokens.size() - commas > width;
  std::vector<std::string> cells(1);
  bool is_filled = false;
  for (const ArffToken& token : tokens) {
    if (token.follows_word && joins_words) {
      cells.back() += ' ';
    } else if (token.mark == ',' || is_filled) {
      cells.emplace_back();
    }
    cells.back() += token.text;
    is_filled = token.mark != ',';
  }
  return cells;
}

}  // namespace

bool Arff::declare(std::string_view line, const std::string& place) {
  const std::string lower = lower_case(trimmed(line));
  if (!lower.starts_with("@attribute")) return !lower.starts_with("@data");
  const std::vector<ArffToken> tokens = arff_tokens(line, place);
  if (tokens.size() < 3)
    throw InputError("{}: the attribute lacks a name or a type. Give it both.", place);
  if (lower_case(tokens[2].text) == "relational")
    throw InputError("{}: a relational attribute is not read. Save the cases as .ts.", place);
  names_.push_back(tokens[1].text);
  omitted_.push_back(tokens[2].mark == '{' && tokens.size() > 3 ? tokens[3].text : "0");
  return true;
}

std::vector<std::string> Arff::cells_of(std::string_view line, const std::string& place) {
  std::vector<ArffToken> tokens = arff_tokens(line, place);
  if (tokens.size() > 3 && tokens.back().mark == '}' && tokens.end()[-3].mark == '{') {
    tokens.resize(tokens.size() - (tokens.end()[-4].mark == ',' ? 4 : 3));
    if (!std::exchange(has_met_weight_, true))
      warn(fmt::format("{}: the weights of rows are not used, so every row counts alike.", place));
  }
  if (tokens.empty()) return {};
  if (tokens[0].mark != '{') return full_row(tokens, names_.size());

  const bool is_closed = tokens.back().mark == '}';
  std::erase_if(tokens, [](const ArffToken& token) { return token.mark != 0; });
  std::vector<std::string> cells = omitted_;
  for (std::size_t t = 0; t < tokens.size() || !is_closed; t += 2) {
    const double index = t + 1 < tokens.size() ? parse_number(tokens[t].text).value_or(-1) : -1;
    if (index < 0 || index >= static_cast<double>(cells.size())) {
      throw InputError(
          "{}: a sparse row must have, in braces, pairs of an attribute's number from 0 and a "
          "value. Correct it.",
          place);
    }
    cells[static_cast<std::size_t>(index)] = tokens[t + 1].text;
  }
  return cells;
}

}  // namespace polycirc::host
