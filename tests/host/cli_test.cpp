#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>

#include "support/text.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/with_model.hpp"

namespace polycirc::test {
namespace {

using host::Command;

TEST_CASE("train, eval and predict agree on held-out digits") {
  const Sandbox sandbox;
  const std::string test = project_file("examples/data/digits-test.csv");
  const Outcome trained =
      sandbox.run(cli({"train", project_file("examples/data/digits-train.csv"), "--test", test,
                       "--tables", "205", "--bits", "3", "--epochs", "10", "-o", "m", "--json"}));
  CHECK_THAT(trained.errors, Contains("The label is 'digit'") && Contains("Leaving out 'r0c0'"));
  CHECK(trained.number("rows") == 1438);
  CHECK(trained.number("features") == 61);
  CHECK(trained.number("classes") == 10);
  CHECK(trained.number("tables") == 200);
  CHECK(trained.number("train_seconds") > 0);
  CHECK(trained.number("test_accuracy") > 0.9);

  const Outcome scored = sandbox.run(cli({"eval", "m", test, "--json"}));
  CHECK(scored.number("rows") == 359);
  CHECK(scored.number("accuracy") == trained.number("test_accuracy"));
  CHECK_FALSE(scored.has("mismatches"));
  CHECK(sandbox.run(cli({"predict", "m", test, "--rows", "3"})).output == "4\n9\n4\n");
}

TEST_CASE_METHOD(WithModel, "the file depends on the seed, and not on --test or the data's path") {
  add({{"copy.csv", host::read_file(iris)}});
  run(cli({"train", "copy.csv", "--tables", "30", "--epochs", "20", "--test", iris, "-o", "same"}));
  run(cli(quick_iris + Command{"--seed", "2", "-o", "other"}));
  CHECK(read("same") == read("m.pcirc"));
  CHECK(read("other") != read("m.pcirc"));
}

TEST_CASE_METHOD(WithModel, "predict reads standard input, in any column order, with no label") {
  const std::string rows =
      "petal_width,petal_length,sepal_width,sepal_length\n0.2,1.4,3.5,5.1\n2.3,6.1,3,7.7\n";
  CHECK(attempt(cli({"predict", "m.pcirc", "-"}), rows).output == "setosa\nvirginica\n");
  CHECK_THAT(attempt(cli({"predict", "m.pcirc", "-", "--scores"}), rows).output,
             Catch::Matchers::Matches("setosa(\t[0-9]+){3}\nvirginica(\t[0-9]+){3}\n"));
  CHECK(attempt(cli({"predict", "m.pcirc", "-", "--json"}), rows).json("predictions") ==
        R"(["setosa","virginica"])");
}

TEST_CASE_METHOD(WithModel, "info, bench and boards describe what is there") {
  const Outcome info = run(cli({"info", "m.pcirc", "--json"}));
  CHECK(info.number("row_bytes") == 4);
  CHECK(info.json("class_names") == R"(["setosa","versicolor","virginica"])");
  CHECK_THAT(run(cli({"info", "m.pcirc"})).output,
             Contains("petal_length") && Contains("value * "));
  CHECK_THAT(run(cli({"eval", "m.pcirc", iris})).output,
             Contains("of 150 rows") && Contains("taken for"));
  CHECK_THAT(run(cli({"boards"})).output, Contains("microbit") && Contains("icebreaker"));

  const Outcome bench = run(cli({"bench", "m.pcirc", iris, "--kernel", "portable32", "--json"}));
  CHECK(bench.json("kernel") == "\"portable32\"");
  for (const char* key : {"packed_per_second", "raw_per_second", "scalar_per_second"}) {
    CHECK(bench.number(key) > 0);
  }
}

TEST_CASE("learn trains an untrained model, with or without stored counters") {
  const Sandbox sandbox;
  const Command untrained = {"train",    iris, "--epochs",       "0",
                             "--tables", "60", "--counter-bits", "4"};
  sandbox.run(cli(untrained + Command{"-o", "a"}));
  sandbox.run(cli(untrained + Command{"-o", "b", "--no-counters"}));
  CHECK(sandbox.read("b").size() < sandbox.read("a").size());
  CHECK(sandbox.run(cli({"eval", "a", iris, "--json"})).number("accuracy") < 0.7);
  for (const char* model : {"a", "b"}) {
    CHECK(sandbox.run(cli({"learn", model, iris, "--epochs", "5", "-o", model, "--json"}))
              .number("rows") == 150);
  }
  CHECK(sandbox.read("a") == sandbox.read("b"));
  CHECK(sandbox.run(cli({"eval", "a", iris, "--json"})).number("accuracy") > 0.93);
}

TEST_CASE("labels come back as they were spelt") {
  const Sandbox sandbox;
  sandbox.add({{"d.csv", "x,y\n1,01\n2,7\n3,\"a\"\"b\"\n4,*/\n5,größe\n"}});
  sandbox.run(cli({"train", "d.csv", "-o", "m", "--tables", "25"}));
  CHECK(sandbox.run(cli({"predict", "m", "d.csv"})).output == "01\n7\na\"b\n*/\ngröße\n");
}

TEST_CASE("a label that looks missing gets a warning") {
  const Outcome outcome =
      Sandbox().attempt(cli({"train", "-", "-o", "m", "--epochs", "0"}), "x,y\n1,a\n2,NA\n");
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.errors, Contains("the label 'NA' is taken as a class"));
}

TEST_CASE("the last of many features can decide among many classes", "[slow]") {
  const auto [features, classes] =
      GENERATE(table<int, std::uint32_t>({{128, 2}, {257, 2}, {40'000, 2}, {1, 300}}));
  Random random(1);
  const Sandbox sandbox;
  for (const char* name : {"train.csv", "test.csv"}) {
    std::string text;
    for (std::uint32_t row = 0; row < (features > 1000 ? 200 : 600); ++row) {
      for (int f = 1; f < features; ++f) text += random.below(2) == 0 ? "0," : "1,";
      text += fmt::format("{}{},{}\n", classes > 2 ? "word" : "", row % classes, row % classes);
    }
    sandbox.add({{name, text}});
  }
  const Outcome trained = sandbox.run(
      cli({"train", "train.csv", "--test", "test.csv", "--tables", classes > 2 ? "3000" : "200",
           "--epochs", classes > 2 ? "100" : "30", "-o", "m", "--json"}));
  CAPTURE(features, classes);
  CHECK(trained.number("features") == features);
  CHECK(trained.number("test_accuracy") > 0.97);
}

TEST_CASE_METHOD(WithModel, "bad input ends with status 2, names its cause and writes nothing") {
  std::string altered = read("m.pcirc");
  altered[200] = static_cast<char>(~altered[200]);
  add({{"ragged.csv", "a,b,y\n1,2,p\n3,q\n"},
       {"one.csv", "a,y\n1,p\n2,p\n"},
       {"other.csv", "sepal_length,sepal_width,petal_length,petal_width,species\n1,1,1,1,rose\n"},
       {"short", read("m.pcirc").substr(0, 300)},
       {"altered", altered}});
  const std::size_t files = file_count();
  const std::vector<std::pair<Command, std::string>> cases = {
      {{"train", "absent.csv", "-o", "out"}, "cannot open absent.csv"},
      {{"train", "ragged.csv", "-o", "out"}, "ragged.csv, line 3"},
      {{"train", "one.csv", "-o", "out"}, "only one class"},
      {{"train", "one.csv", "-o", "one.csv"}, "would overwrite the data"},
      {{"train", "one.csv", "-o", "out", "--report", "one.csv"}, "--report would overwrite"},
      {{"train", iris, "-o", "out", "--report", "./out"}, "both name out"},
      {{"train", iris, "-o", "out", "--report", "nowhere/r.html"}, "cannot write nowhere"},
      {{"predict", "m.pcirc", "."}, "takes rows of features"},
      {{"train", iris, "-o", "nowhere/out"}, "cannot write nowhere/out"},
      {{"train", iris, "-o", "out", "--test", "absent.csv"}, "cannot open absent.csv"},
      {{"train", iris, "-o", "out", "--label", "colour"}, "no column 'colour'"},
      {{"train", iris, "-o", "out", "--tables", "2"}, "each of the 3 classes needs one"},
      {{"train", iris, "-o", "out", "--tables", "9999999"}, "from 2 to 1,048,576"},
      {{"train", iris, "-o", "out", "--fan-in", "7"}, "--fan-in must be"},
      {{"train", iris, "-o", "out", "--seed", "-1"}, "--seed must be"},
      {{"train", iris}, "--output is required"},
      {{"eval", "short", iris}, "truncated"},
      {{"eval", "altered", iris}, "checksum"},
      {{"eval", iris, iris}, "not a polycirc model"},
      {{"eval", "m.pcirc", "one.csv"}, "lacks the model's feature 'sepal_length'"},
      {{"eval", "m.pcirc", "other.csv"}, "'rose' is not one of the model's classes"},
      {{"eval", "m.pcirc", iris, "--on", "abacus"}, "no target 'abacus'"},
      {{"eval", "m.pcirc", iris, "--port", "tty"}, "--port needs --on"},
      {{"eval", "m.pcirc", iris, "--on", "microbit", "--port", "one.csv"}, "not a serial port"},
      {{"eval", "m.pcirc", iris, "--trace", "t.vcd"}, "for simulated Verilog"},
      {{"learn", "m.pcirc", "other.csv", "-o", "other.csv"}, "would overwrite the data"},
      {{"learn", "m.pcirc", "other.csv", "-o", "out"}, "other.csv, line 2"},
      {{"emit", "verilog", "m.pcirc", "-o", "out", "--pipeline", "40"},
       "--pipeline must be from 1 to 5"},
      {{"emit", "verilog", "m.pcirc", "-o", "out", "--learner", "--lanes", "3"}, "power of two"},
      {{"emit", "verilog", "m.pcirc", "-o", "one.csv"}, "cannot write into one.csv"},
      {{"build", "m.pcirc", "--board", "abacus", "-o", "out"}, "no board 'abacus'"},
      {{"build", "m.pcirc", "--board", "icebreaker", "--all-kinds", "-o", "out"},
       "--all-kinds is for a microcontroller"},
      {{"frobnicate"}, "frobnicate"},
      {{}, "name a command"}};
  for (const auto& [arguments, message] : cases) {
    CAPTURE(arguments);
    const Outcome outcome = attempt(cli(arguments));
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.errors, Contains(message));
    CHECK(outcome.output.empty());
    CHECK(file_count() == files);
  }
}

TEST_CASE_METHOD(WithModel, "emitting into a project leaves its README alone") {
  add({{"README.md", "mine"}});
  run(cli({"emit", GENERATE("verilog", "c", "arduino"), "m.pcirc", "-o", ".", "--name", "iris"}));
  CHECK(read("README.md") == "mine");
  CHECK_THAT(read("iris.md"), Contains("petal\\_length") && Contains("virginica"));
}

TEST_CASE("train --fit takes an FPGA's fan-in, and fewer tables for a smaller chip") {
  const Sandbox sandbox;
  const auto fitted = [&](const std::string& board) {
    sandbox.run(
        cli({"train", iris, "--epochs", "0", "--tables", "9000", "--fit", board, "-o", "m"}));
    return sandbox.run(cli({"info", "m", "--json"}));
  };
  const Outcome small = fitted("icebreaker");
  const Outcome large = fitted("arty-a7");
  CHECK(small.number("fan_in") == 4);
  CHECK(large.number("fan_in") == 6);
  CHECK((small.number("tables") > 800 && small.number("tables") < 1400));
  CHECK(large.number("tables") > 4 * small.number("tables"));
}

TEST_CASE("every command's help has an example, and the program knows its version") {
  const Sandbox sandbox;
  CHECK_THAT(sandbox.run(cli({"--version"})).output,
             Catch::Matchers::Matches("polycirc [0-9]+(\\.[0-9]+){2}\n"));
  std::size_t commands = 0;
  for (const Command& group : {Command{}, Command{"circuit"}}) {
    const std::string help = sandbox.run(cli(group + Command{"--help"})).output;
    const std::regex listed("\n  ([a-z]+)[ ,]");
    for (std::sregex_iterator match(help.begin(), help.end(), listed), end; match != end; ++match) {
      const Command command = group + Command{(*match)[1]};
      if (command.back() == "circuit" || command.back() == "yosys") continue;
      ++commands;
      CHECK_THAT(sandbox.run(cli(command + Command{"--help"})).output,
                 Contains(fmt::format("Example:\n  polycirc {} ", fmt::join(command, " "))));
    }
  }
  CHECK(commands >= 21);
}

TEST_CASE_METHOD(WithModel, "a missing tool is named, with its package, before any work") {
  const auto without_tools = [&](const Command& arguments) {
    const Outcome outcome = attempt(Command{"env", "PATH=/nonexistent"} + cli(arguments));
    CHECK(outcome.status == 1);
    return outcome.errors;
  };
  CHECK_THAT(without_tools({"eval", "m.pcirc", iris, "--on", "verilator"}),
             Contains("apt install g++ make verilator") && !Contains("Compiling"));
  CHECK_THAT(without_tools({"eval", "m.pcirc", iris, "--on", "microbit"}),
             Contains("gcc-arm-none-eabi") && Contains("qemu-system-arm"));
  CHECK_THAT(without_tools({"build", "m.pcirc", "--board", "icebreaker", "-o", "out"}),
             Contains("fpga-icestorm nextpnr-ice40 yosys"));
}

TEST_CASE("a path in a printed command is one word to a shell") {
  const std::string path = GENERATE("plain/file.hex", "two words", "it's", "$(reboot); *");
  CHECK(Sandbox().run({"sh", "-c", "printf %s " + host::shell_word(path)}).output == path);
}

}  // namespace
}  // namespace polycirc::test
