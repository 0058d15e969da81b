#pragma once

#include <string>
#include <vector>

namespace polycirc::test {

inline std::vector<std::string> fenced_blocks(const std::string& page,
                                              const std::string& language) {
  const std::string opening = "```" + language + "\n";
  std::vector<std::string> blocks;
  for (std::size_t at = 0; (at = page.find(opening, at)) != std::string::npos;) {
    at += opening.size();
    blocks.push_back(page.substr(at, page.find("```", at) - at));
  }
  return blocks;
}

}  // namespace polycirc::test
