// Budgets, validation and a row that stays put, from the command line.

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <regex>
#include <set>

#include "stages/answers.hpp"
#include "stages/costs.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/with_model.hpp"
#include "train/splits.hpp"

namespace polycirc::test {
namespace {

using host::Command;

Command iris_with(const Command& flags) {
  return cli({"train", iris, "--epochs", "40", "--tables", "30", "-o", "m"}) + flags;
}

TEST_CASE("wide tables train alike on any threads, learn, and can be explained") {
  const Sandbox sandbox;
  const Command wide = {"--weight-bits", GENERATE("1", "4"), "--test", iris, "--json"};
  CHECK(sandbox.run(iris_with(wide + Command{"--threads", "3"})).number("test_accuracy") > 0.93);
  const std::string first = sandbox.read("m");
  sandbox.run(iris_with(wide + Command{"--threads", "1"}));
  CHECK(sandbox.read("m") == first);
  CHECK(sandbox.run(cli({"info", "m", "--json"})).json("wide") == "true");
  CHECK(sandbox.run(cli({"explain", "m", iris, "--row", "1", "--json"})).json("flip") != "null");

  sandbox.run(
      cli({"train", iris, "--epochs", "0", "--tables", "30", "--counter-bits", "5", "-o", "m"}) +
      wide);
  sandbox.run(cli({"learn", "m", iris, "--epochs", "10", "-o", "learnt"}));
  CHECK(sandbox.run(cli({"eval", "learnt", iris, "--json"})).number("accuracy") > 0.9);
}

TEST_CASE("a budget gives the same file on any threads, and its bounds go with it to the C") {
  const Sandbox sandbox;
  const Command budget = {"--flash", "1K", "--instructions", "200", "--fan-in", "4", "--bits", "7"};
  const Outcome told =
      sandbox.run(iris_with(budget + Command{"--threads", "1", "--report", "r.html"}));
  CHECK_THAT(told.output, Contains("chosen") && Contains("over budget") && Contains("Cortex-M4"));
  CHECK_THAT(sandbox.read("r.html"), Contains("Accuracy against cost") && Contains(R"(r="8")") &&
                                         Contains("validation rows"));
  const std::string first = sandbox.read("m");
  const Outcome trained = sandbox.run(iris_with(budget + Command{"--threads", "3", "--json"}));
  CHECK(sandbox.read("m") == first);
  CHECK(trained.number("validation_accuracy") > 0.8);
  CHECK(trained.number("flash_bytes") <= 1024);
  CHECK(trained.number("instructions_per_row") <= 200);
  CHECK_FALSE(trained.has("luts"));

  sandbox.run(cli({"learn", "m", iris, "-o", "learnt"}));
  const Outcome emitted = sandbox.run(cli({"emit", "c", "learnt", "-o", "c", "--json"}));
  for (const char* key : {"flash_bytes", "ram_bytes", "instructions_per_row"})
    CHECK(emitted.number(key) == trained.number(key));
  CHECK_THAT(sandbox.attempt(cli({"emit", "c", "m", "-o", "c", "--flash", "100"})).errors,
             Contains("needs --flash "));
}

TEST_CASE("a budget that nothing meets is refused with the least that would do") {
  const std::string flag = GENERATE("--flash", "--ram", "--instructions", "--luts");
  const Sandbox sandbox;
  const Outcome refused = sandbox.attempt(iris_with({flag, "5"}));
  std::smatch least;
  REQUIRE(
      std::regex_search(refused.errors, least, std::regex("would do is " + flag + " ([0-9]+)")));
  CHECK((refused.status == 2 && !sandbox.has("m")));
  CHECK(sandbox.attempt(iris_with({flag, std::to_string(std::stoi(least[1]) - 1)})).status == 2);
  CHECK(sandbox.attempt(iris_with({flag, least[1], "--rows", "150"})).status == 0);
}

TEST_CASE("a budget covers the learner that is asked for with it") {
  const Sandbox sandbox;
  const Command budget = {"--fit", "microbit", "--ram", "700"};
  const Outcome trained = sandbox.run(iris_with(budget + Command{"--learner", "--json"}));
  const Command emit = cli({"emit", "c", "m", "--learner", "-o", "c", "--json"});
  const Outcome emitted = sandbox.run(emit);
  const std::string header = sandbox.read("c/classifier.h");
  const int state_bytes = std::stoi(header.substr(header.find("counters[") + 9));
  CHECK(state_bytes < emitted.number("ram_bytes"));
  CHECK(emitted.number("ram_bytes") == trained.number("ram_bytes"));
  CHECK(emitted.number("ram_bytes") <= 700);
  CHECK_THAT(emitted.errors, !Contains("over the budget"));

  // Added afterwards, it is exported with its true bound, unless the same command sets the limit.
  sandbox.run(iris_with(budget));
  const Outcome added = sandbox.run(emit);
  CHECK(added.number("ram_bytes") > 700);
  CHECK_THAT(added.errors, Contains("over the budget"));
  const Outcome refused = sandbox.attempt(emit + budget);
  CHECK(refused.status == 2);
  CHECK_THAT(refused.errors, Contains("needs --ram ") && Contains("learner"));
}

TEST_CASE("a budget of LUTs covers what is asked for with it, and a later addition is warned of") {
  const std::string addition = GENERATE("--probabilities", "--learner");
  const Sandbox sandbox;
  const Command emit = cli({"emit", "verilog", "m", "-o", "rtl", "--json", addition});
  const Outcome trained =
      sandbox.run(iris_with({"--fit", "icebreaker", "--luts", "900", "--json", addition}));
  const Outcome covered = sandbox.run(emit);
  CHECK(covered.number("luts") == trained.number("luts"));
  CHECK(covered.number("luts") <= 900);
  CHECK_THAT(covered.errors, !Contains("over the budget"));

  sandbox.run(iris_with({"--fit", "icebreaker", "--luts", "200"}));
  const Outcome added = sandbox.run(emit);
  CHECK(added.number("luts") > 200);
  CHECK_THAT(added.errors, Contains("over the budget") && Contains("train again with " + addition));
}

TEST_CASE("a model whose budget was kept by other prices still exports") {
  const Sandbox sandbox;
  const host::CodeLimits limits{.instructions = 10};
  host::with_section(*random_model(), {host::CodeLimits::tag, limits.section()})
      .save(sandbox.file("m"));
  CHECK_THAT(sandbox.run(cli({"emit", "c", "m", "-o", "c"})).errors,
             Contains("needs --instructions"));
  CHECK(sandbox.has("c/classifier.c"));
}

TEST_CASE("no bill has a piece whose price is for the other language") {
  const auto is_free = [](const auto& prices) { return std::ranges::max(prices) == 0; };
  for (const char* name : {"bytes", "wide", "alarm", "number", "sliding", "filters", "probable"}) {
    INFO(name);
    const auto model = host::StoredModel::load(
        fmt::format(POLYCIRC_SOURCE_DIR "/tests/released/stored/{}.pcirc", name));
    const host::Footprint n(*model, /*learner=*/false);
    const host::Bill logic = host::bill_for_logic(n, {.on_board = true});
    for (const host::Bill::Line& line : logic.lines()) {
      INFO(line.price->piece);
      CHECK((is_free(line.price->flash_bytes) && is_free(line.price->instructions)));
    }
    const host::Bill code = host::bill_for_code(n, host::forms_of_code(n).at(0), {});
    for (const host::Bill::Line& line : code.lines()) {
      INFO(line.price->piece);
      CHECK(is_free(line.price->luts));
    }
  }
}

TEST_CASE("a search never chooses a model that it prints as larger and clearly worse") {
  Random random(GENERATE(range(1U, 13U)));
  std::string rows = "a,b,c,label\n";
  for (unsigned row = 0; row < 120; ++row) {
    rows += fmt::format("{},{},{},k{}\n", row % 3 * 20 + random.below(100), random.below(100),
                        random.below(100), row % 3);
  }
  const Sandbox sandbox;
  sandbox.add({{"noisy.csv", rows}});
  const std::string printed = sandbox
                                  .run(cli({"train", "noisy.csv", "--flash", "2K", "--epochs", "6",
                                            "--fan-in", "4", "--bits", "7", "-o", "m", "--json"}))
                                  .json("trade_offs");
  double best_smaller = 0;
  for (const auto& tried : nlohmann::json::parse(printed)) {
    const double accuracy = tried.at("validation_accuracy");
    if (tried.at("chosen")) {
      CHECK(best_smaller < accuracy + 0.021);
      return;
    }
    best_smaller = std::max(best_smaller, accuracy);
  }
  FAIL("none was chosen");
}

TEST_CASE("under a budget, fewer tables than classes are wide ones") {
  const Command train = cli({"train", iris, "--epochs", "5", "--tables", "2", "-o", "m", "--json"});
  CHECK(Sandbox().run(train + Command{"--flash", "8K"}).json("wide") == "true");
}

TEST_CASE("flags of budgets, validation and layout that cannot be followed say why") {
  const auto [flags, reason] = GENERATE(table<Command, std::string>({
      {{"--flash", "8KB"}, "such as 8192 or 8K"},
      {{"--flash", "8K", "--fit", "icebreaker"}, "its budget is --luts"},
      {{"--luts", "500", "--fit", "microbit"}, "its budget is --flash"},
      {{"--wide", "--fit", "icebreaker", "--learner"}, "a wide table feeds them all"},
      {{"--probabilities"}, "what a budget has to cover"},
      {{"--weight-bits", "5", "--counter-bits", "4"}, "raise --counter-bits to 5"},
      {{"--validate", "20"}, "between 0 and 1"},
      {{"--validate", "0.2", "--folds", "3"}, "excludes"},
      {{"--folds", "30", "--group", "petal_width"}, "has only 22 groups"},
      {{"--group", "nobody"}, "no column 'nobody'"},
      {{"--type", "petal_width=float"}, "one of u8"},
      {{"--type", "1=u8", "--ignore", "1"}, "is no feature"},
  }));
  const Outcome outcome = Sandbox().attempt(iris_with(flags));
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.errors, Contains(reason));
}

TEST_CASE("splits hold each row out once, share out classes, and keep groups whole") {
  Random random(GENERATE(range(1U, 6U)));
  host::Dataset data;
  data.rows = 200;
  const auto column = [&](std::uint32_t values) {
    host::Labels labels;
    for (std::size_t row = 0; row < data.rows; ++row)
      labels.rows.push_back(
          labels.names.add(std::to_string(random.below(1 + random.below(values)))));
    return labels;
  };
  data.labels = column(4);
  if (GENERATE(false, true)) data.groups = column(15);

  std::vector<host::Split> splits = host::split_into_folds(data, 4, 1);
  std::multiset<std::uint32_t> held;
  for (const host::Split& split : splits) held.insert(split.held_out.begin(), split.held_out.end());
  CHECK((held.size() == data.rows && std::set(held.begin(), held.end()).size() == data.rows));
  splits.push_back(host::hold_out(data, 0.25, 1));
  for (const host::Split& split : splits) {
    CHECK(split.training.size() + split.held_out.size() == data.rows);
    CHECK(split.held_out.size() == Approx(50).margin(data.groups ? 25 : 0));
    const host::Labels& key = data.groups ? *data.groups : *data.labels;
    for (std::uint32_t value = 0; value < key.names.words().size(); ++value) {
      const auto count = [&](const Numbers& rows) {
        return std::ranges::count_if(rows,
                                     [&](std::uint32_t row) { return key.rows[row] == value; });
      };
      CHECK((data.groups ? count(split.training) * count(split.held_out) == 0
                         : std::abs(count(split.training) - 3 * count(split.held_out)) <= 4));
    }
  }
}

TEST_CASE("validation changes no table, and by group it is not fooled by knowing the person") {
  // Each person has one label, which nothing but their height gives away.
  std::string text = "person,height,label\n";
  for (int row = 0; row < 240; ++row)
    text += fmt::format("p{0},{1},{2}\n", row % 24, 150 + row % 24, row % 2);
  const Sandbox sandbox;
  sandbox.add({{"d.csv", text}});
  const Command train = cli({"train", "d.csv", "--tables", "60", "--epochs", "100", "--json"});
  sandbox.run(train + Command{"--ignore", "person", "-o", "plain"});
  const auto tables_of = [&](const char* name) {
    const host::StoredModel model = host::StoredModel::load(sandbox.file(name));
    const std::span<const std::uint8_t> entries = model->network().parts().entries;
    return std::pair(model->structure_id(), std::vector(entries.begin(), entries.end()));
  };
  const Outcome by_rows =
      sandbox.run(train + Command{"--ignore", "person", "--validate", "0.25", "-o", "m"});
  CHECK(by_rows.number("validation_rows") == 60);
  CHECK(by_rows.number("validation_accuracy") > 0.75);
  CHECK(tables_of("m") == tables_of("plain"));
  const Outcome by_people =
      sandbox.run(train + Command{"--group", "person", "--folds", "4", "-o", "m"});
  CHECK(by_people.number("validation_rows") == 240);
  CHECK(by_people.number("validation_accuracy") < 0.55);
  CHECK(tables_of("m") == tables_of("plain"));
}

TEST_CASE("an export names the columns that training left out") {
  std::string rows = "supply,temp,a|b,state\n";
  for (int row = 0; row < 30; ++row) rows += fmt::format("5,{},7,{}\n", row % 7, row % 7 < 3);
  const Sandbox sandbox;
  sandbox.add({{"d.csv", rows}});
  sandbox.run(cli({"train", "d.csv", "--tables", "8", "-o", "first"}));
  sandbox.run(cli({"train", "d.csv", "--tables", "8", "--layout-from", "first", "-o", "m"}));
  for (const char* format : {"verilog", "c"}) {
    sandbox.run(cli({"emit", format, "m", "-o", format}));
    CHECK_THAT(sandbox.read(format + std::string("/classifier.md")),
               Contains("no place for them:\n\n- supply\n- a\\|b\n"));
  }
  CHECK_THAT(sandbox.read("c/classifier.h"), Contains("lists the columns that were left out"));
}

TEST_CASE("the check that an export's page gives stops a build once the layout changes", "[slow]") {
  const bool is_c = GENERATE(true, false);
  const Sandbox sandbox;
  sandbox.add(
      {{"old.csv", "a,b\n1,x\n2,x\n8,y\n9,y\n"}, {"new.csv", "a,b\n1.5,x\n2,x\n8,y\n9,y\n"}});
  const auto emit = [&](const Command& training) {
    sandbox.run(cli({"train", "--tables", "4", "-o", "m"}) + training);
    sandbox.run(cli({"emit", is_c ? "c" : "verilog", "m", "-o", "."}));
  };
  emit({"old.csv"});
  const std::string page = sandbox.read("classifier.md");
  // The CRC-32 of "1 0\na u8 0 0 255 8\n". Users' code holds such numbers.
  CHECK_THAT(page, Contains("251BAB67"));
  const std::size_t start = page.find(is_c ? "#if CLASSIFIER_LAYOUT_ID" : "`include");
  const std::string check = page.substr(start, page.find("```", start) - start);
  sandbox.add({{"user.c", "#include \"classifier.h\"\n" + check},
               {"user.v", "module user;\n" + check + "endmodule\n"},
               {"first", sandbox.read("m")}});
  const Command build = is_c ? Command{"gcc", "-c", "user.c"} : Command{"iverilog", "user.v"};
  emit({"new.csv", "--layout-from", "first"});
  sandbox.run(build);
  emit({"new.csv"});
  CHECK_THAT(sandbox.attempt(build).errors, Contains("changed"));
}

TEST_CASE("retraining with --layout-from keeps the row and the classes' numbers") {
  std::string old_rows = "a,flag,colour,b,label\n";
  // The columns have moved, one is new, one is now constant, and the ranges have changed.
  std::string new_rows = "b,extra,label,colour,flag,a\n";
  for (int row = 0; row < 90; ++row) {
    old_rows += fmt::format("{},{},{},{}.25,{}\n", row % 9, row % 2, row % 3 == 0 ? "red" : "green",
                            row % 10, row % 9 < 4 ? "low" : "top");
    new_rows += fmt::format("{}.125,{},{},red,1,{}\n", 40 * (row % 10), row % 4,
                            std::array{"low", "high", "top"}.at(static_cast<std::size_t>(row % 3)),
                            3 * (row % 3));
  }
  const Sandbox sandbox;
  sandbox.add({{"old.csv", old_rows}, {"new.csv", new_rows}});
  const auto layout = [&](const Command& flags) {
    const Outcome trained =
        sandbox.run(cli({"train", "--tables", "12", "--epochs", "30", "-o", "m"}) + flags);
    const Outcome info = sandbox.run(cli({"info", "m", "--json"}));
    return std::tuple(
        std::regex_replace(info.json("feature_codings"), std::regex(R"("bits":\d+)"), ""),
        info.json("class_names"), trained.errors);
  };
  const std::string old_row = std::get<0>(layout({"old.csv", "--type", "a=i16,3=u16, b = U8"}));
  CHECK_THAT(old_row, Contains(R"("name":"flag","offset":0,"position":2)") &&
                          Contains(R"("name":"b","offset":0,"position":5)"));
  const auto [row, classes, messages] = layout({"new.csv", "--layout-from", "m", "--folds", "2"});
  CHECK(row == old_row);
  CHECK(classes == R"(["low","top","high"])");
  CHECK_THAT(messages, Contains("'high' is number 2") && Contains("of 'b' lie beyond"));
  CHECK(sandbox.run(cli({"eval", "m", "new.csv", "--json"})).number("accuracy") == 1);
  CHECK_THAT(sandbox.attempt(iris_with({"--layout-from", "m"})).errors,
             Contains("lacks the model's feature 'a'"));
  CHECK(std::get<0>(layout({"new.csv"})) != old_row);
  CHECK_THAT(std::get<0>(layout({"new.csv", "--type", "flag=u8"})), Contains("flag"));
}

TEST_CASE("the core that --luts bounds is within it", "[slow]") {
  const Sandbox sandbox;
  const Command more = GENERATE(Command{}, Command{"--wide", "--fit", "icebreaker"});
  const Outcome trained = sandbox.run(
      cli({"train", iris, "--epochs", "40", "--luts", "300", "-o", "m", "--json"}) + more);
  sandbox.run(cli({"emit", "verilog", "m", "-o", "."}));
  const std::string cells =
      sandbox
          .run({"sh", "-c",
                fmt::format(
                    "yosys -p '{} -flatten -top classifier' $(cat classifier.f) | tail -n 40",
                    more.empty() ? "synth_xilinx" : "synth_ice40")})
          .output;
  const std::regex line(R"((?:LUT\d|INV) +(\d+))");
  double luts = 0;
  for (std::sregex_iterator match(cells.begin(), cells.end(), line), end; match != end; ++match)
    luts += std::stod(match->str(1));
  CHECK(trained.number("luts") <= 300);
  CHECK(luts <= trained.number("luts"));
  CHECK(luts > 100);
}

}  // namespace
}  // namespace polycirc::test
