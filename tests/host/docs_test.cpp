// The manual's own commands, code and links.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>
#include <sstream>

#include "support/text.hpp"
#include "tests/firmware/pseudo_terminal.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/markdown.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/recordings.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

std::vector<std::string> manual_pages() {
  std::vector<std::string> pages = {project_file("README.md"), project_file("CHANGELOG.md")};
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
  files["pumps.csv"] =
      std::regex_replace(std::regex_replace(readings, std::regex("virginica"), "fault"),
                         std::regex("setosa|versicolor"), "good");
  for (const std::string name : {"watch-train.csv", "watch-test.csv"})
    files[name] = host::read_file(project_file("examples/data/" + name));
  for (const std::string folder : {"pictures", "held-out"}) {
    for (const char* name : {"1.png", "2.png"}) {
      files[folder + "/dawn/" + name] = picture_file({250, 0, 0, 90, 0, 0}, 2, 1);
      files[folder + "/dusk/" + name] = picture_file({0, 0, 90, 0, 0, 250}, 2, 1);
    }
  }
  for (int take = 0; take < 12; ++take) {
    std::string samples;
    for (int i = 0; i < 2000; ++i)
      samples += packed_as({static_cast<std::int16_t>(i * (take % 2 == 0 ? 300 : 4000) + take)});
    files[fmt::format("words/{}/{}.wav", take % 2 == 0 ? "yes" : "no", take)] =
        wav_file(samples, 16, 1, 16'000);
  }
  files["new-picture.jpg"] = picture_file({250, 0, 0, 90, 0, 0}, 2, 1, /*as_jpeg=*/true);
  return files;
}

struct ShownCommand {
  std::string line;
  /// From the lines below it that start with "#> ". In them, "..." stands for anything.
  std::vector<std::string> output;
};

std::vector<ShownCommand> shown_commands(const std::string& text, bool every_line = false) {
  std::vector<ShownCommand> commands;
  std::istringstream page(text);
  bool fenced = false;
  bool is_code = false;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("```")) {
      fenced = !fenced;
      is_code = line.size() > 3;
    } else if (fenced && (line.starts_with("polycirc ") || line.starts_with("yosys ") ||
                          (every_line && !is_code && !line.starts_with("#>"))))
      commands.push_back({line, {}});
    if (fenced && line.starts_with("#> "))
      commands.at(commands.size() - 1).output.push_back(line.substr(3));
  }
  return commands;
}

bool prints_in_order(const std::string& output, const std::vector<std::string>& lines) {
  std::string pattern;
  for (const std::string& line : lines) {
    const std::string literal = std::regex_replace(line, std::regex(R"([^\w ])"), R"(\$&)");
    pattern +=
        R"((.*\n)*?)" + std::regex_replace(literal, std::regex(R"(\\\.\\\.\\\.)"), ".*") + '\n';
  }
  return std::regex_search(output, std::regex(pattern), std::regex_constants::match_continuous);
}

TEST_CASE("output is held to what the manual shows") {
  const std::string output = "Read 3 rows.\nAccuracy 97.5 % (39 of 40)\nDone\n";
  CHECK(prints_in_order(output, {"Accuracy ... % (39 of 40)", "Done"}));
  CHECK_FALSE(prints_in_order(output, {"Accuracy ... % (38 of 40)"}));
  CHECK_FALSE(prints_in_order(output, {"Done", "Read 3 rows."}));
  CHECK_FALSE(prints_in_order(output, {"3 rows."}));
}

TEST_CASE("the commands that the manual shows work in order, and print what it shows", "[slow]") {
  const std::string port = "/dev/ttyACM0";
  const std::string programs = fmt::format(
      "PATH={}:{}", host::Path(POLYCIRC_PROGRAM).parent_path().string(), std::getenv("PATH"));
  std::size_t commands = 0;
  for (const std::string& path : manual_pages()) {
    if (host::Path(path).filename().string().starts_with("tutorial")) continue;
    const Sandbox sandbox;
    sandbox.add(readers_files());
    std::optional<SimulatedBoard> board;
    std::optional<PseudoTerminal> terminal;
    for (auto [line, output] : shown_commands(host::read_file(path))) {
      if (line.find(port) != std::string::npos) {
        if (!board) {
          board.emplace(StoredModel::load(sandbox.file("model.pcirc"))->bytes())
              .flash.bytes.resize(1 << 16, 0xFF);
          terminal.emplace(*board);
        }
        line = replaced(line, port, terminal->path());
      }
      const Outcome outcome = sandbox.run(
          {"env", programs, "POLYCIRC_CACHE=" + sandbox.file("cache"), "sh", "-c", line});
      ++commands;
      if (line.starts_with("yosys ")) continue;  // the command after it reads what it wrote
      CAPTURE(path, line, outcome.output);
      CHECK((!output.empty() && prints_in_order(outcome.output, output)));
      if (std::smatch written; std::regex_search(line, written, std::regex(" -o (\\S+)"))) {
        CHECK_FALSE(is_empty(sandbox.path() / written.str(1)));
      }
    }
  }
  CHECK(commands >= 20);
}

TEST_CASE("a tutorial works as typed, from an installation, in an empty folder", "[slow]") {
  const std::string page = host::read_file(project_file(
      GENERATE("docs/tutorial.md", "docs/tutorial-fpga.md", "docs/tutorial-events.md")));
  const Sandbox installed;
  installed.run({"cmake", "--install", POLYCIRC_BINARY_DIR, "--prefix", "."});
  const std::string programs =
      fmt::format("PATH={}:{}", installed.file("bin"), std::getenv("PATH"));
  const Sandbox sandbox;
  for (const std::string& code : fenced_blocks(page, "c"))
    sandbox.add({{code.substr(3, code.find('\n') - 3), code}});  // its first line names it
  const std::vector<ShownCommand> commands = shown_commands(page, /*every_line=*/true);
  CHECK(commands.size() >= 5);
  for (const auto& [line, output] : commands) {
    const Outcome outcome =
        sandbox.run({"env", programs, "POLYCIRC_CACHE=" + installed.file("cache"), "bash", "-o",
                     "pipefail", "-c", line});
    CAPTURE(line, outcome.output);
    CHECK(prints_in_order(outcome.output, output));
    CHECK_THAT(outcome.errors, !Contains("warning"));
  }
}

TEST_CASE("the changelog starts with the program's version") {
  const std::string version = replaced(Sandbox().run(cli({"--version"})).output, "polycirc ", "");
  const std::string page = host::read_file(project_file("CHANGELOG.md"));
  CHECK_THAT(page.substr(page.find("\n## ")), Catch::Matchers::StartsWith("\n## " + version));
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
