// A sensor that is mounted, biased or broken otherwise than in training.

#include <fmt/ranges.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "model/vectors.hpp"
#include "polycirc/signal/front_end.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/recordings.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

using Point = std::array<double, 3>;

TEST_CASE("channels that differ only in x, y and z are a vector") {
  const auto found = [](const std::vector<std::string>& names) {
    return host::vectors_by_name(names);
  };
  using Found = std::vector<host::Axes>;
  CHECK(found({"ax", "gx", "ay", "gy", "gz", "az"}) == Found{{0, 2, 5}, {1, 3, 4}});
  CHECK(found({"flux", "Axis X", "Axis Y", "axis z"}) == Found{{1, 2, 3}});
  CHECK(found({"ax", "ay", "gz", "max"}).empty());
}

TEST_CASE("a vector's length is within about 3 % in every direction") {
  Random random(1);
  for (int i = 0; i < 5000; ++i) {
    std::array<std::int32_t, 3> axes = {};
    for (std::int32_t& axis : axes)
      axis = i == 0 ? -32768 : static_cast<std::int32_t>(random.below(65'536)) - 32'768;
    const std::int32_t length = vector_length(axes[0], axes[1], axes[2]);
    REQUIRE(length == Approx(std::hypot(axes[0], axes[1], axes[2])).epsilon(0.032));
    REQUIRE(length < std::int32_t{Series::reach});
  }
}

/// Logs of an accelerometer, in takes of two windows.
struct WithMachine : Sandbox {
  struct Take {
    std::string label = "normal";
    /// In radians a sample, and in mg.
    double pace = 0.7;
    double strength = 20;
    /// What the sensor makes of each sample.
    std::function<Point(Point)> read = [](Point sample) { return sample; };
  };

  void log(const std::string& name, int takes, const std::function<Take(int)>& take_at) {
    std::string text = "ax,ay,az,label\n";
    for (int t = 0; t < takes; ++t) {
      const Take take = take_at(t);
      const double phase = random.below(700) / 100.0;
      text += lines_from(64,
                         [&](int i) {
                           const double swing = take.strength * std::sin(phase + take.pace * i);
                           Point sample = {swing, 300 + swing / 2, 950 + swing};
                           for (double& value : sample) value += random.below(500) / 100.0;
                           return fmt::format("{:.1f},{}", fmt::join(take.read(sample), ","),
                                              take.label);
                         }) +
              '\n';
    }
    add({{name, text}});
  }

  Outcome train(const host::Command& flags) const {  // NOLINT(modernize-use-nodiscard)
    return attempt(
        cli({"train", "train.csv", "--window", "32", "--features", "filters", "-o", "m"}) + flags);
  }

  [[nodiscard]] std::map<std::string, double> stressed(const std::string& key) const {
    std::map<std::string, double> figures;
    for (const auto& entry : nlohmann::json::parse(
             run(cli({"eval", "m", "test.csv", "--stress", "--json"})).json("stress")))
      figures[entry["change"]] = entry[key];
    return figures;
  }

  static Point turned(Point sample, double degrees) {
    Point result = {};
    const host::Rotation rotation = host::rotation_about({1, 2, -1}, degrees);
    for (std::size_t i = 0; i < 3; ++i)
      result.at(i) = std::inner_product(sample.begin(), sample.end(), rotation.at(i).begin(), 0.0);
    return result;
  }

  Random random{1};
};

TEST_CASE_METHOD(WithMachine, "an alarm stands another mounting, and sees each channel fail",
                 "[slow]") {
  log("train.csv", 150, [](int) { return Take{}; });
  const Outcome refused = train({"--task", "anomaly", "--flash", "300"});
  const std::string opening =
      "watches every channel fits that budget. The least that would do is --flash ";
  REQUIRE_THAT(refused.errors, Contains(opening));
  const std::string least = std::to_string(
      std::stoi(refused.errors.substr(refused.errors.find(opening) + opening.size())));
  const bool is_tight = GENERATE(true, false);
  REQUIRE(train({"--task", "anomaly", "--flash", is_tight ? least : "8K"}).status == 0);

  log("test.csv", 60, [](int) { return Take{}; });
  const std::map false_alarms = stressed("false_alarm_rate");
  CHECK(false_alarms.at("turned by 3 degrees") < 0.06);
  CHECK(false_alarms.at("2 % stronger") < 0.06);
  CHECK(false_alarms.at("turned by 90 degrees") > 0.9);

  log("test.csv", 6, [](int t) {
    const auto axis = static_cast<std::size_t>(t % 3);
    return Take{.label = "fault", .read = [=](Point sample) {
                  sample.at(axis) = t < 3 ? Point{0, 300, 950}.at(axis) : sample.at(axis) - 400;
                  return sample;
                }};
  });
  CHECK(run(cli({"eval", "m", "test.csv", "--json"})).number("detection_rate") == 1);
  CHECK_THAT(run(cli({"explain", "m", "test.csv", "--row", "9"})).output,
             Contains("The cause is 'ay'"));
}

TEST_CASE_METHOD(WithMachine, "with --turn 180 a model works however the sensor is worn",
                 "[slow]") {
  const auto take_at = [](int t) {
    return t % 2 == 0 ? Take{"slow", 0.3, 100} : Take{"fast", 0.9, 100};
  };
  log("train.csv", 24, take_at);
  log("test.csv", 40, [&](int t) {
    Take take = take_at(t);
    take.read = [=](Point sample) { return turned(sample, 9 * t); };
    return take;
  });
  REQUIRE(train({"--turn", "180", "--tables", "48", "--epochs", "10", "--test", "test.csv",
                 "--report", "r.html"})
              .status == 0);
  CHECK(run(cli({"eval", "m", "test.csv", "--json"})).number("accuracy") > 0.97);
  CHECK_THAT(read("r.html"), Contains("<th>turned by 90 degrees</th>"));
  CHECK(stressed("accuracy").size() == 13);
}

TEST_CASE_METHOD(WithMachine, "altered copies do not blur classes that differ by a few per cent",
                 "[slow]") {
  const bool in_pace = GENERATE(true, false);
  const auto take_at = [&](int t) {
    const double part = 1 + 0.04 * (t % 2);
    return Take{t % 2 == 0 ? "usual" : "more", in_pace ? 0.7 * part : 0.7,
                in_pace ? 400 : 400 * part};
  };
  log("train.csv", 40, take_at);
  log("test.csv", 40, take_at);
  const Outcome trained =
      train({"--tables", "48", "--epochs", "10", "--test", "test.csv", "--json"});
  CHECK(trained.number("test_accuracy") > 0.95);
}

TEST_CASE_METHOD(WithMachine, "levels on top of a converter's bias are told apart") {
  for (const std::string name : {"train.csv", "test.csv"}) {
    std::string text = "current,label\n";
    for (int take = 0; take < 24; ++take) {
      // The test's middle class lies a little higher than any that training met.
      const int level = 2048 + 50 * (take % 3) + (name == "test.csv" && take % 3 == 1 ? 8 : 0);
      text += lines_from(64, [&](int) {
        return fmt::format("{},c{}", level + static_cast<int>(random.below(9)), take % 3);
      });
    }
    add({{name, text}});
  }
  CHECK(train({"--flash", "4K", "--weight-bits", "3", "--fan-in", "6", "--tables", "32", "--epochs",
               "20", "--test", "test.csv", "--json"})
            .number("test_accuracy") > 0.95);
}

TEST_CASE_METHOD(WithMachine, "copies turn further if the groups wore their sensors otherwise") {
  const auto [apart, turn] = GENERATE(std::pair(4, 25), std::pair(60, 40));
  std::string text = "cow,ax,ay,az,label\n";
  for (int take = 0; take < 8; ++take) {
    const int cow = take % 2;
    const int label = take / 2 % 2;
    text += lines_from(64, [&](int i) {
      const Point sample = {400 * std::sin((0.3 + 0.6 * label) * i), 300, 950};
      return fmt::format("{},{:.1f},c{}", cow, fmt::join(turned(sample, apart * cow), ","), label);
    });
    text += '\n';
  }
  add({{"train.csv", text}});
  CHECK_THAT(train({"--group", "cow", "--tables", "8", "--epochs", "1"}).errors,
             Contains(fmt::format("may turn by {} degrees", turn)));
}

TEST_CASE_METHOD(WithMachine,
                 "a vector's axes share a scale, about the middle of a declared range") {
  const host::Command quick = {"--task", "anomaly", "--tables", "4"};
  const auto codings = [&](const char* key) {
    std::vector<int> all;
    for (const auto& axis :
         nlohmann::json::parse(run(cli({"info", "m", "--json"})).json("feature_codings")))
      all.push_back(axis[key]);
    return all;
  };
  log("train.csv", 10, [](int) { return Take{}; });
  CHECK_THAT(train(quick).errors, Contains("'ax', 'ay' and 'az' are one vector"));
  CHECK(codings("exponent") == std::vector{3, 3, 3});
  train(quick + host::Command{"--vector", "none"});
  CHECK(codings("exponent").at(0) > 3);
  CHECK_THAT(train(quick + host::Command{"--vector", "none", "--turn", "9"}).errors,
             Contains("Name them with --vector"));
  CHECK_THAT(train(quick + host::Command{"--vector", "ax,ay"}).errors, Contains("three channels"));
  CHECK_THAT(train(quick + host::Command{"--vector", "ax,ay,ax"}).errors, Contains("twice"));

  log("train.csv", 10, [](int) {
    return Take{.read = [](Point sample) {
      for (double& value : sample) value = std::round(2048 + value / 3);
      return sample;
    }};
  });
  CHECK_THAT(train(quick).errors, Contains("seem to have a converter's bias"));
  REQUIRE(train(quick + host::Command{"--range", "ax=0:4095"}).status == 0);
  CHECK(codings("offset") == std::vector{2048, 2048, 2048});
}

}  // namespace
}  // namespace polycirc::test
