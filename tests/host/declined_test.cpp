// A declined row, beside a class that is called unknown.

#include <set>
#include <sstream>

#include "emit/c_export.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

TEST_CASE("a declined row never reads as a class") {
  const auto [second, third, word] = GENERATE(
      table<std::string, std::string, std::string>({{"other", "more", "unknown"},
                                                    {"unknown", "more", "(declined)"},
                                                    {"UnKnown", "(Declined)", "((declined))"}}));
  std::string rows = host::read_file(project_file("examples/data/iris.csv"));
  for (const auto& [from, to] : {std::pair("versicolor", second), std::pair("virginica", third)}) {
    while (rows.find(from) != std::string::npos) rows = replaced(rows, from, to);
  }
  const Sandbox sandbox;
  sandbox.add({{"rows.csv", rows}});
  CHECK_THAT(sandbox
                 .run(cli({"train", "rows.csv", "--unknown", "0.3", "--tables", "60", "--epochs",
                           "9", "-o", "m"}))
                 .output,
             Contains("A row is " + word + " unless"));

  std::istringstream lines(sandbox.run(cli({"predict", "m", "rows.csv"})).output);
  std::vector<std::string> answers;
  for (std::string line; std::getline(lines, line);) answers.push_back(line);
  REQUIRE(std::set(answers.begin(), answers.end()) ==
          std::set<std::string>{"setosa", second, third, word});
  const std::string row = std::to_string(std::ranges::find(answers, word) - answers.begin() + 1);
  CHECK_THAT(sandbox.run(cli({"explain", "m", "rows.csv", "--row", row})).output,
             Contains("The answer is " + word + "."));
  CHECK_THAT(sandbox.run(cli({"eval", "m", "rows.csv"})).output,
             Contains(word == "unknown" ? "Declined as unknown:" : "Declined:"));
  CHECK_THAT(host::export_c(*StoredModel::load(sandbox.file("m")), {}).at("classifier.c"),
             Contains('"' + word + "\"\n  };"));
}

}  // namespace
}  // namespace polycirc::test
