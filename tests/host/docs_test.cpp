// The manual's own code.

#include <fmt/format.h>

#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

std::vector<std::string> fenced_blocks(const std::string& page, const std::string& language) {
  const std::string opening = "```" + language + "\n";
  std::vector<std::string> blocks;
  for (std::size_t at = 0; (at = page.find(opening, at)) != std::string::npos;) {
    at += opening.size();
    blocks.push_back(page.substr(at, page.find("```", at) - at));
  }
  return blocks;
}

TEST_CASE("the C++ on a page of the manual compiles, and prints what the page shows", "[slow]") {
  const std::string page =
      host::read_file(project_file(GENERATE("docs/algebra.md", "docs/learners.md")));
  std::string declarations;
  std::string statements;
  for (const std::string& block : fenced_blocks(page, "cpp")) {
    (block.starts_with("#include") ? declarations : statements) += block;
  }
  const Sandbox sandbox;
  sandbox.add(
      {{"page.cpp", fmt::format("#include <iostream>\n#include <vector>\nnamespace polycirc {{}}\n"
                                "using namespace polycirc;\n{}int main() {{\n{}}}\n",
                                declarations, statements)}});
  sandbox.run({"g++", "-std=c++20", "-Wall", "-Wextra", "-Werror", "-I",
               project_file("core/include"), "page.cpp",
               std::string(POLYCIRC_BINARY_DIR) + "/core/libpolycirc_core.a", "-o", "page"});
  const std::vector<std::string> shown = fenced_blocks(page, "text");
  REQUIRE(!shown.empty());
  CHECK(sandbox.run({"./page"}).output == fmt::format("{}", fmt::join(shown, "")));
}

}  // namespace
}  // namespace polycirc::test
