// The manual's own commands, code and links.

#include <fmt/format.h>

#include <regex>
#include <sstream>

#include "host/support/text.hpp"
#include "tests/firmware/pseudo_terminal.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/markdown.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

std::vector<std::string> manual_pages() {
  std::vector<std::string> pages = {project_file("README.md")};
  for (const auto& entry : std::filesystem::directory_iterator(project_file("docs"))) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  return pages;
}

/// The files that the manual supposes its reader to have.
host::FileSet readers_files() {
  std::istringstream flowers(host::read_file(project_file("examples/data/iris.csv")));
  std::string readings = "id,time,a,b,c,d,state\n";
  std::string line;
  std::getline(flowers, line);
  for (int row = 1; std::getline(flowers, line); ++row)
    readings += fmt::format("{0},{0}.5,{1}\n", row, line);
  host::FileSet files = {
      {"f.v",
       "module f(input [3:0] taps, input [1:0] x, output y); assign y = taps[x]; endmodule\n"},
      {"examples.txt", "00 0\n01 1\n10 1\n11 0\n"}};
  for (const char* name : {"readings.csv", "held-out.csv", "new-readings.csv", "field.csv"})
    files[name] = readings;
  return files;
}

TEST_CASE("the commands that the manual shows work, in order", "[slow]") {
  const std::string port = "/dev/ttyACM0";
  const std::string programs = fmt::format(
      "PATH={}:{}", host::Path(POLYCIRC_PROGRAM).parent_path().string(), std::getenv("PATH"));
  std::size_t commands = 0;
  for (const std::string& path : manual_pages()) {
    const Sandbox sandbox;
    sandbox.add(readers_files());
    std::optional<SimulatedBoard> board;
    std::optional<PseudoTerminal> terminal;
    std::istringstream page(host::read_file(path));
    bool fenced = false;
    for (std::string line; std::getline(page, line);) {
      if (line.starts_with("```")) fenced = !fenced;
      if (!fenced || (!line.starts_with("polycirc ") && !line.starts_with("yosys "))) continue;
      if (line.find(port) != std::string::npos) {
        if (!board) {
          board.emplace(StoredModel::load(sandbox.file("model.pcirc"))->bytes())
              .flash.bytes.resize(1 << 16, 0xFF);
          terminal.emplace(*board);
        }
        line = replaced(line, port, terminal->path());
      }
      sandbox.run({"env", programs, "sh", "-c", line});
      ++commands;
    }
  }
  CHECK(commands >= 20);
}

TEST_CASE("every link in the manual leads to a file, and to a heading there") {
  const std::regex link(R"(\]\(([^)#: ]*)(#([^)]*))?\))");
  for (const std::string& path : manual_pages()) {
    const std::string page = host::read_file(path);
    for (std::sregex_iterator match(page.begin(), page.end(), link), end; match != end; ++match) {
      CAPTURE(path, match->str());
      const host::Path target =
          match->length(1) == 0 ? host::Path(path) : host::Path(path).parent_path() / match->str(1);
      REQUIRE(exists(target));
      if (match->length(3) == 0) continue;
      std::string text = host::lower_case(host::read_file(target));
      std::erase_if(
          text, [](char c) { return c == '\'' || c == '`' || c == ':' || c == ',' || c == '+'; });
      std::ranges::replace(text, ' ', '-');
      CHECK(text.find("#-" + match->str(3) + '\n') != std::string::npos);
    }
  }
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
