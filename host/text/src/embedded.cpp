#include "text/templates.hpp"

#include <algorithm>
#include <stdexcept>

namespace polycirc::text {

std::string_view EmbeddedFiles::at(std::string_view path) const {
  const auto found = std::ranges::find(files, path, &File::path);
  if (found == files.end()) throw std::logic_error(std::string(path) + " is not embedded");
  return found->contents;
}

std::string EmbeddedFiles::module(std::string_view name, std::string_view suffix) const {
  const std::string file = "/polycirc" + std::string(suffix) + ".v";
  const auto found =
      std::ranges::find_if(files, [&](const File& each) { return each.path.ends_with(file); });
  return with_prefix(std::string(at(found == files.end() ? std::string_view(file) : found->path)),
                     name);
}

std::string with_prefix(std::string text, std::string_view name) {
  constexpr std::string_view prefix = "polycirc_";
  for (std::size_t next = 0; (next = text.find(prefix, next)) != std::string::npos;
       next += name.size() + 1)
    text.replace(next, prefix.size() - 1, name);
  return text;
}

std::map<std::string, std::string> EmbeddedFiles::under(std::string_view prefix) const {
  std::map<std::string, std::string> found;
  for (const auto& [path, contents] : files) {
    if (path.starts_with(prefix)) found[std::string(path.substr(prefix.size()))] = contents;
  }
  return found;
}

}  // namespace polycirc::text
