#include "paths.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "formats.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

constexpr std::array<std::string_view, 5> wildcards = {"{label}", "{group}", "{number}", "**/",
                                                       "*"};

/// The one that a pattern starts with, or nothing.
std::string_view wildcard_at(std::string_view pattern) {
  const auto* const found = std::ranges::find_if(
      wildcards, [pattern](std::string_view wildcard) { return pattern.starts_with(wildcard); });
  return found == wildcards.end() ? "" : *found;
}

/// Each wildcard takes as little as lets the rest match.
class PathMatcher {
 public:
  bool matches(std::string_view pattern, std::string_view path) {
    const std::string_view wildcard = wildcard_at(pattern);
    if (pattern.empty()) return path.empty();
    if (pattern == "/*") return path.starts_with('/');
    if (wildcard.empty())
      return path.starts_with(pattern[0]) && matches(pattern.substr(1), path.substr(1));
    if (!tried_.emplace(pattern.size(), path.size()).second) return false;

    const bool takes_folders = wildcard == "**/";
    const std::size_t stop = wildcard == "{number}" ? path.find_first_not_of("0123456789")
                             : takes_folders        ? path.size()
                                                    : path.find('/');
    for (std::size_t n = wildcard[0] == '*' ? 0 : 1; n <= std::min(stop, path.size()); ++n) {
      if (takes_folders && n > 0 && path[n - 1] != '/') continue;
      if (!matches(pattern.substr(wildcard.size()), path.substr(n))) continue;
      if (wildcard == "{label}") fields.label = path.substr(0, n);
      if (wildcard == "{group}") fields.group = path.substr(0, n);
      return true;
    }
    return false;
  }

  PathFields fields;

 private:
  /// What was left of the pattern and the path wherever it failed, so that no pattern takes long.
  std::set<std::pair<std::size_t, std::size_t>> tried_;
};

}  // namespace

PathPattern::PathPattern(std::string text) : text_(std::move(text)) {
  constexpr std::size_t longest = 1000;
  std::ranges::replace(text_, '\\', '/');
  if (text_.starts_with("./")) text_.erase(0, 2);
  if (text_.ends_with('/')) text_ += '*';
  bool is_sound = (has_label() || has_group()) && text_.size() <= longest;
  for (std::size_t at = 0; (at = text_.find('{', at)) != std::string::npos; ++at) {
    const std::string_view field = wildcard_at(std::string_view(text_).substr(at));
    is_sound = is_sound && !field.empty() && (field == "{number}" || text_.find(field) == at);
  }
  if (is_sound) return;
  throw InputError(
      "--paths must have {{label}} or {{group}}, each at most once, and may have {{number}} and *. "
      "It is like '{{group}}/{{label}}/*', in quotes, and not {}.",
      in_quotes(text_));
}

std::optional<PathFields> PathPattern::match(const Path& within) const {
  const Path path = text_.find('/') == std::string::npos ? within.filename() : within;
  for (const Path& spelling : {without_extension(path), path}) {
    if (PathMatcher matcher; matcher.matches(text_, spelling.generic_string()))
      return matcher.fields;
  }
  return std::nullopt;
}

}  // namespace polycirc::host
