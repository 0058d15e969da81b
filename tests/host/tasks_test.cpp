// The answers beside a plain class, as the command line gives them.

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "stages/answers.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/with_model.hpp"

namespace polycirc::test {
namespace {

using host::Command;

/// A header, and lines that `line` makes of three random numbers below 100.
template <class Line>
std::string made_rows(std::string text, int rows, std::uint64_t seed, Line line) {
  Random random(seed);
  for (int row = 0; row < rows; ++row) {
    const std::array draws = {random.below(100), random.below(100), random.below(100)};
    text += std::apply(line, draws) + '\n';
  }
  return text;
}

/// In a healthy pump the flow follows the speed.
std::string pump_rows(int rows, std::uint64_t seed, unsigned offset, bool with_faults) {
  return made_rows(with_faults ? "speed,flow,heat,label\n" : "speed,flow,heat\n", rows, seed,
                   [=](unsigned a, unsigned b, unsigned c) {
                     const bool is_fault = with_faults && b % 5 == 0;
                     return fmt::format("{},{},{}{}", a,
                                        (a + offset + (is_fault ? 50 : 0)) % 100 + b / 20, c,
                                        with_faults ? fmt::format(",{:d}", is_fault) : "");
                   });
}

struct WithPump : Sandbox {
  WithPump() {
    add({{"normal.csv", pump_rows(1000, 1, 0, false)}, {"mixed.csv", pump_rows(1000, 2, 0, true)}});
    run(cli({"train", "normal.csv", "--task", "anomaly", "--tables", "100", "--false-alarms",
             "0.05", "-o", "m"}));
  }

  void check_alarms(const std::string& model, const std::string& data) const {
    const Outcome scored = run(cli({"eval", model, data, "--json"}));
    CHECK(scored.number("detection_rate") > 0.9);
    CHECK(scored.number("false_alarm_rate") == Approx(0.05).margin(0.04));
  }
};

TEST_CASE_METHOD(WithPump, "an alarm finds a broken relation, at the rate of false ones asked") {
  check_alarms("m", "mixed.csv");
  add({{"odd.csv", "speed,flow,heat\n50,52,50\n10,90,50\n"}});
  CHECK(run(cli({"predict", "m", "odd.csv", "--json"})).json("predictions") ==
        R"(["normal","anomaly"])");
  const std::string why = run(cli({"explain", "m", "odd.csv", "--row", "2"})).output;
  CHECK(why.find("\nflow") < why.find("\nheat"));

  run(cli({"threshold", "m", "--score", "100", "-o", "deaf"}));
  CHECK(run(cli({"eval", "deaf", "mixed.csv", "--json"})).number("detection_rate") == 0);
}

TEST_CASE_METHOD(WithPump, "a learner finds another machine's normal from scratch") {
  add({{"other.csv", pump_rows(1500, 3, 25, false)}, {"test.csv", pump_rows(1000, 4, 25, true)}});
  REQUIRE(run(cli({"eval", "m", "test.csv", "--json"})).number("false_alarm_rate") > 0.5);
  run(cli({"learn", "m", "other.csv", "--from-scratch", "-o", "own"}));
  check_alarms("own", "test.csv");
}

TEST_CASE("faults in the training data of an alarm are left out, in rows and in a log") {
  const Sandbox sandbox;
  std::string text = "x,y,state\n";
  for (int row = 0; row < 600; ++row)
    text += fmt::format("{},{},{}\n", row * 7 % 23, row * 5 % 19, row < 400 ? "idle" : "worn");
  sandbox.add({{"data.csv", text}});
  const Command train = cli({"train", "data.csv", "--task", "anomaly", "--tables", "8", "-o", "m"});
  const Command as_log = {"--window", "8", "--features", "raw"};
  const Command named = {"--normal", "idle", "--json"};
  CHECK(sandbox.run(train + named).number("rows") == 400);
  CHECK(sandbox.run(train + named + as_log).number("rows") == 50);
  CHECK_THAT(sandbox.attempt(train + as_log).errors, Contains("as with --normal idle"));
  CHECK(sandbox.run(cli({"eval", "m", "data.csv", "--json"})).number("rows") == 75);
}

TEST_CASE("a regression gives the user's units, and follows a change by the devices' rule") {
  const auto rows = [](std::uint64_t seed, double offset) {
    return made_rows("a,b,c,volts\n", 600, seed, [=](unsigned a, unsigned b, unsigned c) {
      return fmt::format("{},{},{},{:.4f}", a, b, c, offset + a * b / 1e4);
    });
  };
  const Sandbox sandbox;
  sandbox.add({{"train", rows(1, -3)}, {"test", rows(2, -3)}, {"later", rows(3, -2.8)}});
  const Command train = cli({"train", "train", "--tables", "24", "--bits", "15", "-o", "m"});
  CHECK_THAT(sandbox.attempt(train).errors, Contains("--task regress"));
  sandbox.run(train + Command{"--task", "regress"});
  const auto error = [&](const char* model, const char* data) {
    return sandbox.run(cli({"eval", model, data, "--json"})).number("rmse");
  };
  CHECK(error("m", "test") < 0.04);
  CHECK(error("m", "later") > 0.18);
  sandbox.run(cli({"learn", "m", "later", "-o", "moved"}));
  CHECK(error("moved", "later") < 0.06);
}

/// Three clusters, of which the last may be withheld.
std::string cluster_rows(int rows, std::uint64_t seed, unsigned first, unsigned count) {
  return made_rows("a,b,c,d,label\n", rows, seed, [=](unsigned a, unsigned b, unsigned c) {
    const unsigned kind = first + (a + b + c) % count;
    const auto near = [](bool is_high, unsigned draw) { return (is_high ? 60 : 0) + draw / 2; };
    return fmt::format("{},{},{},{},k{}", near(kind == 0, a), near(kind != 0, b),
                       near(kind != 1, c), near(kind == 1, a ^ b), kind);
  });
}

TEST_CASE("unknown takes its share of ordinary rows, and most of a class that it never met") {
  const Sandbox sandbox;
  sandbox.add({{"train", cluster_rows(500, 1, 0, 2)},
               {"known", cluster_rows(1000, 2, 0, 2)},
               {"strange", cluster_rows(100, 3, 2, 1)}});
  sandbox.run(
      cli({"train", "train", "--unknown", "0.1", "--tables", "80", "--epochs", "10", "-o", "m"}));
  const auto declined = [&](const char* data) {
    return sandbox.run(cli({"eval", "m", data, "--json"})).number("unknown_rate");
  };
  CHECK(declined("known") == Approx(0.1).margin(0.07));
  CHECK(declined("strange") > 0.8);
  CHECK_THAT(sandbox.run(cli({"predict", "m", "strange", "--json"})).json("predictions"),
             Contains("null"));
}

TEST_CASE("a class with no rows is learnt from a few, and the others are kept") {
  const Sandbox sandbox;
  sandbox.add({{"train", cluster_rows(300, 1, 0, 2)},
               {"few", cluster_rows(20, 2, 2, 1)},
               {"known", cluster_rows(200, 3, 0, 2)},
               {"new", cluster_rows(200, 4, 2, 1)}});
  sandbox.run(cli(
      {"train", "train", "--classes", "k2,k0,k1", "--tables", "120", "--epochs", "10", "-o", "m"}));
  sandbox.run(cli({"learn", "m", "few", "-o", "taught"}));
  const auto accuracy = [&](const char* model, const char* data) {
    return sandbox.run(cli({"eval", model, data, "--json"})).number("accuracy");
  };
  CHECK(accuracy("taught", "new") > 0.8);
  CHECK(accuracy("taught", "known") >= accuracy("m", "known") - 0.03);
}

TEST_CASE("each point of the precision-recall curve can be deployed, and a tail is found") {
  const auto rows = [](std::uint64_t seed) {
    return made_rows("a,b,c,label\n", 1500, seed, [](unsigned a, unsigned b, unsigned c) {
      return fmt::format("{},{},{},{}", a, b, c % 2, a + c / 10 > 100 ? "fault" : "good");
    });
  };
  const Sandbox sandbox;
  sandbox.add({{"train", rows(1)}, {"test", rows(2)}});
  sandbox.run(cli({"train", "train", "--tables", "40", "--epochs", "5", "-o", "m", "--test", "test",
                   "--report", "r.html"}));
  CHECK_THAT(sandbox.read("r.html"), Contains("average precision"));
  const auto scored = [&](const char* model) {
    return nlohmann::json::parse(sandbox.run(cli({"eval", model, "test", "--json"})).output);
  };
  const nlohmann::json before = scored("m");
  // One row in 28 is a fault. Only the parity of c is given, so about 0.65 is the most possible.
  CHECK(before["average_precision"] > 0.5);
  const nlohmann::json& curve = before["precision_recall_curve"];
  for (const std::size_t point : {std::size_t{1}, curve.size() / 2}) {
    sandbox.run(cli({"threshold", "m", "--class", "fault",
                     "--score=" + curve[point]["score"].dump(), "-o", "moved"}));
    const nlohmann::json after = scored("moved")["per_class"][0];
    CHECK(after["recall"] == curve[point]["recall"]);
    CHECK(after["precision"] == curve[point]["precision"]);
  }
}

TEST_CASE_METHOD(WithModel, "a model's probabilities are a stage only when they are asked for") {
  const StoredModel model = StoredModel::load(file("m.pcirc"));
  CHECK(model->other_stage().empty());
  CHECK(host::giving_probabilities(*model)->other_stage() == "probabilities");
  CHECK(run(cli({"eval", "m.pcirc", iris, "--json"})).number("log_loss") < 0.25);
}

TEST_CASE_METHOD(WithModel, "a flag that does not suit the task is refused, with the remedy") {
  const Command train = {"train", iris, "-o", "x"};
  for (const auto& [command, message] : std::vector<std::pair<Command, std::string>>{
           {train + Command{"--task", "cluster"}, "classify, anomaly, regress or detect"},
           {train + Command{"--false-alarms", "0.1"}, "is for --task anomaly"},
           {train + Command{"--unknown", "5"}, "such as 0.01"},
           {train + Command{"--task", "regress"}, "line 2: the label 'setosa'"},
           {train + Command{"--classes", "setosa,versicolor"}, "'virginica', and --classes lacks"},
           {train + Command{"--classes", "a,a"}, "Name each class once"},
           {{"eval", "m.pcirc", iris, "--normal", "setosa"}, "is for an anomaly model"},
           {{"threshold", "m.pcirc", "--score", "1", "-o", "x"}, "neither two classes"}}) {
    const Outcome outcome = attempt(cli(command));
    CHECK((outcome.status == 2 && !has("x")));
    CHECK_THAT(outcome.errors, Contains(message));
  }
}

}  // namespace
}  // namespace polycirc::test
