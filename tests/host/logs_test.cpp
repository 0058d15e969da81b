// Tables as loggers, serial monitors and spreadsheets really save them.

#include <fmt/format.h>

#include "support/progress.hpp"
#include "tests/support/arrays.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/reading.hpp"

namespace polycirc::test {
namespace {

using namespace std::string_literals;
using host::Command;

struct WithLog : host::Listener {
  void on_note(std::string_view message) override { said.append(message) += '\n'; }
  void on_warning(std::string_view message) override {
    said.append("warning: ").append(message) += '\n';
  }
  void on_progress() override {}

  /// Rows `first` to `end` of one table. In `form`, {0} and {1} are its numbers and {2} its label.
  static std::string rows(const std::string& form = "{0},{1},{2}\n", int first = 0, int end = 70) {
    std::string text;
    for (int row = first; row < end; ++row)
      text += fmt::format(fmt::runtime(form), 20.5 + row * 7 % 13, row * 5 % 17,
                          row % 3 == 0 ? "idle" : "run");
    return text;
  }

  const std::string header = "a,b,y\n";
  const std::string clean = read(header + rows());
  std::string said;
};

TEST_CASE_METHOD(WithLog, "a line that is no row is skipped, and said to be") {
  const std::string start = header + rows("{0},{1},{2}\n", 0, 40);
  const std::string end = rows("{0},{1},{2}\n", 40);
  const std::vector<std::pair<std::string, std::string>> files = {
      {header + "°C,m/s^2,\n" + rows(), "line 2 is skipped: it is taken as the units"},
      {header + "%,[ms]\n" + rows(), ""},
      {header + "V,A,-\n" + rows("{0},{1},{2}\n", 0, 40) + header + "V,A,-\n" + end,
       "line 44 is skipped: it repeats"},
      {start + header + end, "line 42 is skipped: it repeats the header"},
      {"\xEF\xBB\xBF" + start + "\xEF\xBB\xBF" + header + end, "line 42 is skipped"},
      {start + "Page 1 of 2\n" + end + "70 rows exported\n", "line 73 is skipped: it is a remark"},
      {start + end + ",,\nExported on Monday,,\n", "line 73 is skipped: it is a remark"},
      {start + "# 1,2,run\n" + end, "line 42 is skipped: it starts as a comment"},
      {start + end + "1843.0,549,\n", "line 72 is skipped: it holds totals"},
      {start + end + "Mean,8,\nTotal,551,\n", "line 72 is skipped: it holds totals"},
      {start + end + "21.5,3,ru", "line 72 is skipped: the file breaks off in its label"},
      {start + end + "21.5,3,", "line 72 is skipped: the file breaks off in its label"},
      {start + end + "21", "line 72 is skipped: the file breaks off"},
      {start + end + std::string(700, '\0'), "line 72 breaks off in zero bytes"},
      {start + "21.5,3,r" + std::string(99, '\0') + header + end,
       "line 42 breaks off in zero bytes"},
  };
  for (const auto& [text, message] : files) {
    CAPTURE(message);
    said.clear();
    CHECK(read(text) == clean);
    CHECK_THAT(said, Contains(message));
  }
}

TEST_CASE_METHOD(WithLog, "a cell or a line may be dressed up, and still reads the same") {
  const std::string text =
      GENERATE_REF(header + rows("{0} °C,{1}ms,{2}\n"), header + rows("{0}%,0x{1:X},{2}\n"),
                   header + rows("${0},{1}\u00A0m/s2,{2}\n"), "a,b,y;\n" + rows("{0},{1},{2};\n"),
                   header + rows("{0},{1},{2};\r\n", 0, 69) + rows("{0},{1},{2},;\n", 69),
                   "12:01:02.045 -> " + header + rows("12:01:02.{1:03} -> {0},{1},{2}\n"),
                   header + rows("[2024-05-01 12:01:{1:02}] {0},{1},{2}\n"),
                   rows("a:{0},b:{1},y:{2}\n"), rows("12:01:02 > a={0}V\tb= {1}\ty={2}\n"),
                   "% by Weka\n@RELATION r\n@attribute 'a' real\n@ATTRIBUTE\tb numeric\n@attribute "
                   "y{idle,run}\n\n@data\n" +
                       rows("{0}, {1},'{2}'\n"));
  CAPTURE(text.substr(0, 60));
  CHECK(read(text) == clean);
  CHECK_THAT(said, !Contains("warning"));
}

TEST_CASE_METHOD(WithLog, "an ARFF file's rows may take any form that Weka reads") {
  const std::string form =
      GENERATE("{0},{1},{2} % checked, twice\n", "{0}\t{1}\t{2}%\n% a, b, c\n",
               "{0} {1}  \"{2}\"\n", "{0},\t{1} ,{2},{{2}}\n", "{{0 {0}, 1 {1},2 '{2}'}}\n");
  CAPTURE(form);
  const std::string start =
      "@relation r\n@attribute a real % of 3\n@attribute b real\n@attribute y {idle,run}\n@data\n";
  CHECK(read(start + rows(form)) == clean);
  CHECK(read(start + "{1 4}\n1,?,'50% on'\n2,3,flat out\n") ==
        "a=0 1 2; b=4 ? 3; y=idle 50% on flat out");
}

TEST_CASE_METHOD(WithLog, "thousands are read however they are grouped") {
  const std::string cell = GENERATE("1.234.567,5", "1,234,567.5", "1 234 567,5", "1'234'567.5",
                                    "1\u202F234\u202F567,5 W");
  CHECK(read("a;y\n" + cell + ";p\n\u22122" + (cell.ends_with('W') ? " W" : "") + ";q\n") ==
        "a=1234567.5 -2; y=p q");
}

TEST_CASE_METHOD(WithLog,
                 "words that only start as numbers stay words, and mixed units are named") {
  CHECK(read("a,y\n1st,p\n2nd,q\n") == "a=1st 2nd; y=p q");
  CHECK(read("400nm,410nm\n1,2\n3,4\n") == "400nm=1 3; 410nm=2 4");
  CHECK(read(rows("{0}V,{1}A,{0}W,{1}J,{2}\n")).starts_with("column 1=20.5 27.5"));
  CHECK(said.find("warning") == std::string::npos);
  read(header + rows("{0},{1}ms,{2}\n") + rows("{0},{1}s,{2}\n"));
  CHECK_THAT(said, Contains("'0ms' on line 2 and '0s' on line 72"));
}

TEST_CASE_METHOD(WithLog, "a row is not lost for looking like a comment, a header or units") {
  const host::DataRequest label_first = {.path = {}, .label = "1"};
  CHECK(read("y,a\n# 1,5\nB,6\n# 1,7\n# B,8\n", label_first) == "a=5 6 7; y=# 1 B # 1");
  CHECK_THAT(said, Contains("line 5 is skipped"));
  CHECK(read("none,21,4\n" + rows("{1},{0},{1}\n"), label_first).starts_with("column 2=21 20.5"));
  CHECK(read(header + "ERR,ERR,run\n" + rows()).starts_with("a=ERR 20.5"));
}

TEST_CASE_METHOD(WithLog, "a label that may be in the first column is pointed out") {
  read(rows("{2},{0},{1}\n"));
  CHECK_THAT(said, Contains("only 'column 1' holds words") && Contains("--label 1"));
}

struct WithOrderedLog : Sandbox {
  /// Three classes, one after another unless `label` says otherwise. `cell` makes the column "q".
  Outcome train(
      const std::function<std::string(int)>& cell, const Command& flags = {},
      const std::function<int(int)>& label = [](int row) { return row / 80; }) const {
    std::string text = "q,x,y\n";
    for (int row = 0; row < 240; ++row)
      text += fmt::format("{},{},k{}\n", cell(row), row * 7 % 11, label(row));
    add({{"d.csv", text}});
    return run(cli({"train", "d.csv", "--tables", "6", "--epochs", "0", "-o", "m", "--json"}) +
               flags);
  }
};

TEST_CASE_METHOD(WithOrderedLog, "a clock or a recording's number is left out, whatever its name") {
  const std::vector<std::function<std::string(int)>> leaks = {
      [](int row) { return fmt::format("{}", 1200 + 20 * row + row % 3); },
      [](int row) { return fmt::format("{}s", 0.25 * row + (row < 80 ? 0 : 900)); },
      [](int row) { return fmt::format("{}", 5000 - row - row / 4); },
      [](int row) { return fmt::format("{}", row / 20); },
      [](int row) { return fmt::format("take{}", row / 20 * 7 % 12); },
  };
  for (const auto& leak : leaks) {
    CAPTURE(leak(0), leak(239));
    const Outcome outcome = train(leak);
    CHECK(outcome.number("features") == 1);
    CHECK_THAT(outcome.errors, Contains("Leaving out 'q'") && Contains("--ignore"));
  }
  CHECK(train(leaks[0], {"--keep", "q"}).number("features") == 2);
}

TEST_CASE_METHOD(WithOrderedLog, "a measurement that the rows are sorted by stays") {
  Random random(1);
  double value = 0;
  const Outcome sorted = train(
      [&](int) { return fmt::format("{}", value += -std::log((random.below(999) + 1) / 1e3)); });
  CHECK(sorted.number("features") == 2);
  CHECK_THAT(sorted.errors, !Contains("'q'"));
}

TEST_CASE_METHOD(WithOrderedLog, "a clock in shuffled rows gets a warning") {
  const auto place = [](int row) { return row * 77 % 240; };
  const Outcome outcome = train([&](int row) { return std::to_string(place(row) * 20); }, {},
                                [&](int row) { return place(row) / 80; });
  CHECK(outcome.number("features") == 2);
  CHECK_THAT(outcome.errors, Contains("warning: 'q' may tell only when"));
}

TEST_CASE_METHOD(WithOrderedLog, "a column that was learnt as words is not read as numbers later") {
  train([](int row) { return row % 2 == 0 ? "1st" : "2nd"; });
  CHECK(attempt(cli({"predict", "m", "-"}), "q,x\n1st,4\n").errors.empty());
}

TEST_CASE("channels by time are not taken for an image, whose values would share one scale") {
  const Sandbox sandbox;
  sandbox.add({{"x.npy", npy("<i2", "(2, 2, 5)", "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMN")},
               {"y.npy", npy("|u1", "(2,)", "\1\2")}});
  CHECK_THAT(sandbox.run(cli({"train", "x.npy", "--labels", "y.npy", "-o", "m"})).errors,
             Contains("each on its own scale") && Contains("--channels"));
}

TEST_CASE("a user's text stays text on a terminal, in a spreadsheet and in source") {
  const Sandbox sandbox;
  const std::string override_direction = {'\xE2', '\x80', '\xAE'};
  const std::vector<std::string> labels = {"\"a\tb\"",  "\x1B[31m", "l" + override_direction + "r",
                                           "\xC2\x9Bz", "=1+1",     "-1"};
  std::string text = "x" + override_direction + ",y\n";
  for (std::size_t row = 0; row < 60; ++row)
    text += fmt::format("{},{}\n", row % 6, labels[row % 6]);
  sandbox.add({{"\x1B.csv", text}});
  std::string all;
  for (const Command& command :
       {Command{"train", "\x1B.csv", "-o", "m"}, Command{"predict", "m", "\x1B.csv"},
        Command{"predict", "m", "\x1B.csv", "--json"}, Command{"eval", "m", "\x1B.csv"},
        Command{"info", "m"}, Command{"explain", "m", "\x1B.csv", "--row", "3"},
        Command{"emit", "c", "m", "-o", "."}, Command{"emit", "verilog", "m", "-o", "."},
        Command{"info", "\x1B"}}) {
    const Outcome outcome = sandbox.attempt(cli(command));
    all += outcome.output + outcome.errors;
  }
  for (const char* file : {"classifier.h", "classifier.md", "classifier_axil.h"})
    all += sandbox.read(file);
  for (const std::string& control : {"\x1B"s, "a\tb"s, override_direction, "\xC2\x9B"s})
    CHECK(all.find(control) == std::string::npos);
  CHECK_THAT(all, Contains("\n=1+1\n"));
  CHECK_THAT(
      sandbox.run(cli({"predict", "m", "\x1B.csv", "--csv", "--scores"})).output,
      Contains("\"prediction\",\"score of ") && Contains("\n\"'=1+1\",") && Contains("\n-1,"));
}

TEST_CASE("labels that differ only in how an accent is stored get a warning") {
  const Sandbox sandbox;
  sandbox.add({{"d", "x,y\n1,arr\u00EAt\n2,arre\u0302t\n"}});
  CHECK_THAT(sandbox.run(cli({"train", "d", "-o", "m"})).errors, Contains("differ only"));
}

TEST_CASE("no output replaces an input") {
  const Sandbox sandbox;
  const std::string table = "x,y\n1,p\n2,q\n";
  sandbox.add({{"d", table},
               {"takes/p.csv", "1\n2\n"},
               {"takes/q.csv", "2\n1\n"},
               {"f.blif", ".model f\n.inputs a\n.outputs y\n.names a y\n1 1\n.end\n"}});
  sandbox.run(cli({"train", "d", "-o", "m"}));
  for (const Command& command : {Command{"sh", "-c", R"("$0" train - -o d <d)", POLYCIRC_PROGRAM},
                                 cli({"train", "takes", "-o", "takes/p.csv"}),
                                 cli({"eval", "m", "d", "--on", "verilator", "--trace", "d"}),
                                 cli({"circuit", "emit", "blif", "f.blif", "-o", "."})}) {
    const Outcome refused = sandbox.attempt(command);
    CHECK(refused.status == 2);
    CHECK_THAT(refused.errors, Contains("would overwrite"));
  }
  CHECK_THAT(
      sandbox.attempt(cli({"circuit", "train", "f.blif", "d", "--parameters", "a", "--trace", "d"}))
          .errors,
      Contains("Give --trace another name"));
  CHECK(sandbox.read("d") == table);
}

}  // namespace
}  // namespace polycirc::test
