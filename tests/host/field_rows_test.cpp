// Rows such as a model meets in the field: wild values, logs in order, and lessons of one class.

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "tests/support/checks.hpp"
#include "tests/support/recordings.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

/// About normal, with a deviation of 1.
double bell(Random& random) {
  return (random.below(1001) + random.below(1001) + random.below(1001)) / 500.0 - 3;
}

/// A whole number, a fraction with gaps, two constants and a category.
struct WithGauges : Sandbox {
  WithGauges() {
    Random random(1);
    add({{"normal.csv",
          header + lines_from(400,
                              [&](int i) {
                                return fmt::format(
                                    "{},{},0,1500,{}", random.below(100),
                                    i % 9 == 0 ? "" : fmt::format("{:.3f}", 20 + bell(random)),
                                    i % 2 == 0 ? "on" : "off");
                              })},
         {"odd.csv", header +
                         "50,20,0,1500,on\n50,,0,1500,off\n-900,20,0,1500,on\n50,9e9,0,1500,on\n"
                         "50,20,-0.5,1500,on\n50,20,0,1600,on\n50,20,0,1500,burnt\n"}});
  }

  [[nodiscard]] std::string alarms(const std::string& model, const std::string& data) const {
    std::string marks;
    for (const auto& answer :
         nlohmann::json::parse(run(cli({"predict", model, data, "--json"})).json("predictions")))
      marks += answer == "anomaly" ? '!' : '.';
    return marks;
  }

  const std::string header = "load,heat,leak,speed,mode\n";
};

TEST_CASE_METHOD(WithGauges, "one wild value raises the alarm, however few the tables") {
  run(cli({"train", "normal.csv", "--task", "anomaly", "--tables", "2", "--bits", "1", "-o", "m"}));
  run(cli({"threshold", "m", "--score", "2", "-o", "m"}));
  CHECK(alarms("m", "odd.csv") == "..!!!!!");
  CHECK_THAT(run(cli({"explain", "m", "odd.csv", "--row", "3"})).output,
             Contains("The cause is 'load': it is -900, and normal rows had 0 to 99."));
  CHECK_THAT(run(cli({"explain", "m", "odd.csv", "--row", "7", "--json"})).json("cause"),
             Contains(R"("name":"mode")"));
  CHECK(run(cli({"explain", "m", "odd.csv", "--row", "1", "--json"})).json("cause") == "null");
  CHECK_THAT(attempt(cli({"train", "normal.csv", "--task", "anomaly", "--flash", "200", "-o", "n"}))
                 .errors,
             Contains("The least that would do is --flash"));
}

TEST_CASE_METHOD(WithGauges, "a device that learns its own normal learns its own ranges") {
  run(cli(
      {"train", "normal.csv", "--task", "anomaly", "--tables", "2", "--epochs", "0", "-o", "m"}));
  CHECK(alarms("m", "odd.csv") == ".......");
  add({{"own.csv",
        header + lines_from(300, [](int i) { return fmt::format("{},20,0,1500,on", 10 + i % 5); })},
       {"later.csv", header + "12,20,0,1500,on\n50,20,0,1500,on\n"}});
  run(cli({"learn", "m", "own.csv", "-o", "own"}));
  run(cli({"threshold", "own", "--score", "2", "-o", "own"}));
  CHECK_THAT(run(cli({"explain", "own", "later.csv", "--row", "2"})).output,
             Contains("The cause is 'load': it is 50, and normal rows had 10 to 14."));
  CHECK(alarms("own", "later.csv") == ".!");
}

TEST_CASE_METHOD(WithGauges, "the C names the cause, as exported and as learnt", "[slow]") {
  run(cli({"train", "normal.csv", "--task", "anomaly", "--tables", "8", "-o", "m"}));
  run(cli({"emit", "c", "m", "--name", "m", "--learner", "-o", "."}));
  add({{"main.c", R"(#include <stdio.h>
#include "m.h"
static m_state_t state;
static void tell(double load, double heat, double leak) {
  const double values[] = {load, heat, leak, 1500, 1};
  uint8_t row[M_ROW_BYTES];
  m_make_row(row, values);
  printf("%d/%d ", (int)m_cause(row), (int)m_learnt_cause(&state, row));
  m_learn(&state, row, M_NORMAL);
}
int main(void) {
  m_forget(&state);
  tell(50, 20, 0), tell(60, 20, 0), tell(110, 90, 0), tell(50, 20, 1);
}
)"}});
  run({"cc", "main.c", "m.c", "m_reals.c", "-o", "main"});
  CHECK(run({"./main"}).output == "-1/-1 -1/0 1/1 2/2 ");
}

TEST_CASE_METHOD(WithGauges, "a declared range gives a column codes for all that it may be") {
  const auto train = [&](const std::string& range) {
    return attempt(cli({"train", "normal.csv", "--label", "mode", "--tables", "4", "--epochs", "1",
                        "--range", range, "-o", "m"}));
  };
  REQUIRE(train("Load=-70000:70000").status == 0);
  CHECK_THAT(run(cli({"info", "m"})).output, Contains("i32"));
  CHECK_THAT(train("load=0:1").errors, Contains("outside its --range of 0 to 1"));
  CHECK_THAT(train("load=9:1").errors, Contains("as in ax=-2000:2000"));
  CHECK_THAT(train("lode=0:100").errors, Contains("no feature or channel 'lode'"));
  CHECK_THAT(train("load=0:100,load=0:200").errors, Contains("twice"));
}

TEST_CASE("a far value among the normal rows does not hide a wilder one") {
  const auto [far, count] =
      GENERATE(table<std::string, int>({{"40", 1}, {"40", 3}, {"900", 3}, {"1e30", 1}}));
  CAPTURE(far, count);
  Random random(1);
  const auto row = [&, far = far, count = count](int i) {
    return fmt::format("{:.3f},{}", bell(random),
                       i < count ? far : fmt::format("{:.3f}", bell(random)));
  };
  const Sandbox sandbox;
  sandbox.add({{"normal.csv", "a,b\n" + lines_from(700, row)},
               {"wild.csv", "a,b,label\n0,0.5,0\n0,9000,1\n"}});
  sandbox.run(cli({"train", "normal.csv", "--task", "anomaly", "--tables", "50", "-o", "m"}));
  CHECK(sandbox.run(cli({"predict", "m", "wild.csv", "--json"})).json("predictions") ==
        R"(["normal","anomaly"])");
}

TEST_CASE("the promised false alarms hold on a log whose neighbouring rows are alike") {
  Random random(GENERATE(1U, 2U));
  std::array<double, 6> state = {};
  const auto drift = [&](int /*row*/) {
    for (double& value : state) value = 0.95 * value + bell(random);
    return fmt::format("{:.2f}", fmt::join(state, ","));
  };
  const Sandbox sandbox;
  sandbox.add({{"first.csv", "a,b,c,d,e,f\n" + lines_from(3000, drift)}});
  sandbox.add({{"later.csv", "a,b,c,d,e,f,label\n" +
                                 lines_from(9000, [&](int row) { return drift(row) + ",0"; })}});
  const Outcome trained =
      sandbox.run(cli({"train", "first.csv", "--task", "anomaly", "--tables", "300",
                       "--false-alarms", "0.02", "--test", "later.csv", "--json", "-o", "m"}));
  CHECK(trained.number("test_false_alarm_rate") == Approx(0.025).margin(0.02));
}

/// Four classes in a line, which overlap.
std::string classes_in_line(int rows, int first_class, int classes, std::uint64_t seed,
                            double scale = 1) {
  Random random(seed);
  return "a,b,c,label\n" + lines_from(rows, [&](int row) {
           const int label = first_class + row % classes;
           std::array<double, 3> values = {};
           for (double& value : values) value = scale * (10 + 2 * label + bell(random));
           return fmt::format("{:.2f},c{}", fmt::join(values, ","), label);
         });
}

TEST_CASE("a model declines absurd rows, and keeps its share of unknown ones while it learns") {
  const Sandbox sandbox;
  sandbox.add({{"first.csv", classes_in_line(600, 0, 4, 1)},
               {"absurd.csv", classes_in_line(40, 0, 4, 2, 1000)},
               {"shifted.csv", classes_in_line(4000, 0, 4, 3, 1.15)}});
  const auto declined = [&](const std::string& data) {
    return sandbox.run(cli({"eval", "m", data, "--json"})).number("unknown_rate");
  };
  sandbox.run(cli(
      {"train", "first.csv", "--unknown", "0.1", "--tables", "200", "--epochs", "30", "-o", "m"}));
  CHECK(declined("absurd.csv") == 1);
  sandbox.run(cli({"learn", "m", "shifted.csv", "--epochs", "4", "-o", "m"}));
  CHECK(declined("shifted.csv") == Approx(0.09).margin(0.05));
}

TEST_CASE("a thousand lessons of one class leave its neighbour most of its rows") {
  const Sandbox sandbox;
  sandbox.add(
      {{"known.csv", classes_in_line(900, 0, 3, 1)}, {"new.csv", classes_in_line(1000, 3, 1, 2)}});
  const host::Command train =
      cli({"train", "known.csv", "--classes", "c0,c1,c2,c3", "--epochs", "30", "-o", "m"});
  CHECK_THAT(sandbox.attempt(train + host::Command{"--no-counters"}).errors,
             Contains("Leave out one of them"));
  sandbox.run(train);
  const auto accuracy = [&](const std::string& data) {
    return sandbox.run(cli({"eval", "m", data, "--json"})).number("accuracy");
  };
  const double before = accuracy("known.csv");
  sandbox.run(cli({"learn", "m", "new.csv", "-o", "m"}));
  CHECK(accuracy("new.csv") > 0.8);
  CHECK(accuracy("known.csv") > before - 0.08);  // the plain rule loses 0.13
}

}  // namespace
}  // namespace polycirc::test
