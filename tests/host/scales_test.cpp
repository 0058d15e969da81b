// Units, strengths and wild values, and the columns of a log that are no signal.

#include <cmath>
#include <numeric>

#include "data/column.hpp"
#include "tests/support/recordings.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

using host::Command;

TEST_CASE_METHOD(WithRecordings,
                 "a counter, a session's number or a copy of the label is no channel") {
  Random random(1);
  const auto channels = [&](const std::function<double(int)>& value,
                            const std::string& name = "q") {
    return load_log(fmt::format("x,{},label\n", name) +
                    lines_from(600,
                               [&](int i) {
                                 return fmt::format("{},{},k{}", random.below(99), value(i),
                                                    i / 200);
                               }))
        .channels.size();
  };
  const auto session = [](int i) { return 40 + i / 75; };
  for (const auto& leak : std::vector<std::function<double(int)>>{
           [](int i) { return i % 256; }, [](int i) { return i / 5; },
           [](int i) { return 9 - i * 0.02; }, [](int i) { return i / 200 * 2 % 3; }, session}) {
    CHECK(channels(leak) == 1);
    CHECK_THAT(warnings, Contains("Leaving out 'q'") && Contains("--keep"));
  }
  for (const auto& signal : std::vector<std::function<double(int)>>{
           [](int i) { return i / 30 % 2; }, [](int i) { return std::exp(i % 200 / -50.0); },
           [](int) { return 4; }}) {
    CHECK((channels(signal) == 2 && warnings.empty()));
  }
  request.accepts_labels = true;  // an anomaly model watches a state, but no session
  CHECK((channels(session) == 2 && channels(session, "session") == 1));
  request.data.keep = {"session"};
  CHECK(channels(session, "session") == 2);
}

TEST_CASE_METHOD(WithRecordings, "a log that ends in a person does not take that for the label") {
  const std::string text = "x,activity,subject\n1,walk,1\n2,walk,1\n3,walk,1\n4,sit,1\n";
  CHECK_THROWS_WITH(log(text), Contains("--label activity --group subject"));
  std::tie(request.data.label, request.data.group) = std::pair("activity", "subject");
  CHECK(log(text) == "x: walk=1 2 3; sit=4");
}

TEST_CASE("only a few values past a wide gap are wild") {
  const auto range = [](std::vector<double> values, const std::vector<double>& more) {
    values.insert(values.end(), more.begin(), more.end());
    std::ranges::sort(values);
    const auto [low, high] = host::tame_range(values);
    return std::pair(low, high);
  };
  std::vector<double> usual(200);
  std::iota(usual.begin(), usual.end(), 1);
  CHECK(range(usual, {-9999, 65535, 65535}) == std::pair(1.0, 200.0));
  CHECK(range(usual, {800, 3000, 9000}) == std::pair(1.0, 9000.0));
  CHECK(range(usual, std::vector(20, 9999.0)) == std::pair(1.0, 9999.0));
  CHECK(range(std::vector(200, 0.0), {5}) == std::pair(0.0, 5.0));
}

struct WithScales : Sandbox {
  /// A slow class, a fast one, and a faint one. `cell` writes sample i.
  static std::string waves(const std::function<std::string(int, double)>& cell, int first = 0) {
    return "x,label\n" + lines_from(1200 - first, [&](int line) {
             const int i = first + line;
             const double value =
                 std::sin(i * (i / 200 % 2 == 0 ? 0.3 : 1.3)) * (i < 800 ? 0.2 : 0.01);
             return fmt::format("{},k{}", cell(i, value), i < 800 ? i / 200 % 2 : 2);
           });
  }
  static std::string waves(double gain, const std::string& unit = "", int first = 0) {
    return waves([&](int, double value) { return fmt::format("{:.6f}{}", gain * value, unit); },
                 first);
  }
  Outcome train(const std::string& text,
                const Command& flags) const {  // NOLINT(modernize-use-nodiscard)
    add({{"d.csv", text}});
    return run(cli({"train", "d.csv", "--tables", "24", "--epochs", "8", "-o", "m", "--json"}) +
               flags);
  }
  [[nodiscard]] std::string said(const std::string& command, const std::string& text) const {
    add({{"e.csv", text}});
    return attempt(cli({command, "m", "e.csv"})).errors;
  }

  const Command windows = {"--window", "25", "--features", "filters"};
};

TEST_CASE_METHOD(WithScales, "a unit that the file states is kept in the model, and checked") {
  train(waves(1, " m/s^2"), GENERATE(false, true) ? windows : Command{});
  CHECK_THAT(run(cli({"info", "m", "--json"})).json("feature_codings"),
             Contains(R"("unit":"m/s^2")"));
  CHECK_THAT(said("eval", waves(1, " g")),
             Contains("'x' in the unit 'g', but the model has it in 'm/s^2'"));
  CHECK_THAT(said("predict", replaced(waves(1), "\n", "\n[mg],\n")), Contains("unit 'mg'"));
  CHECK(said("eval", waves(1, " M/s²")).empty());
  CHECK(said("eval", waves(1)).empty());
}

TEST_CASE_METHOD(WithRecordings, "the files of a folder must agree in their units") {
  const auto take = [](const std::string& unit) {
    return R"({"sensors":[{"name":"x","units":")" + unit + R"("}],"values":[1]})";
  };
  CHECK(load({{"a.json", take("g")}, {"b.json", take("N/A")}}, "").unit_of(0) == "g");
  CHECK_THROWS_WITH(folder({{"a.json", take("g")}, {"b.json", take("mg")}}), Contains("unit 'mg'"));
}

TEST_CASE_METHOD(WithScales,
                 "recordings that are far weaker or stronger than training's are noticed") {
  train(waves(1), windows);
  CHECK_THAT(said("eval", waves(0.1)), Contains("'x' are far weaker"));
  CHECK_THAT(said("predict", waves(0.1)), Contains("'x' are far weaker"));
  CHECK_THAT(said("eval", waves(10, "", 800)), Contains("'x' are far stronger"));
  CHECK(said("eval", waves(0.6)).empty());
  CHECK(said("predict", waves(1, "", 800)).empty());
}

TEST_CASE_METHOD(WithScales, "rows and images on another scale are noticed") {
  const auto rows = [](double gain, int count = 60) {
    return "a,b,c,d,label\n" + lines_from(count, [=](int i) {
             return fmt::format("{},{},{},{},{}", gain * (40 + i % 2 * 150), gain * (90 + i % 7),
                                gain * (20 + i % 5), gain * (200 - i % 11), i % 2);
           });
  };
  train(rows(1), GENERATE(Command{}, Command{"--shape", "2x2"}));
  CHECK_THAT(said("predict", rows(1 / 255.0)), Contains("far weaker"));
  CHECK((said("predict", rows(1)) + said("predict", rows(1, 1))).empty());
}

TEST_CASE_METHOD(WithScales, "a few error codes do not set a channel's scale") {
  add({{"e.csv", waves(1)}});
  const auto with_codes = [](int i, double value) {
    return fmt::format("{:.4f}", i % 300 == 7 ? 65535 : value);
  };
  const Outcome trained = train(waves(with_codes), windows + Command{"--test", "e.csv"});
  CHECK(trained.number("test_accuracy") > 0.95);
  CHECK_THAT(trained.errors, Contains("'x' has 65535"));
}

TEST_CASE_METHOD(WithScales, "a wild target is left out, unless it is kept") {
  const auto rows = [](int wild) {
    return "x,target\n" + lines_from(200, [=](int i) {
             return fmt::format("{},{}", i % 20, i == wild ? -9999 : i % 20);
           });
  };
  add({{"e.csv", rows(-1)}});
  const Command flags = {"--task", "regress", "--test", "e.csv"};
  const Outcome trained = train(rows(50), flags);
  CHECK(trained.number("test_r2") > 0.95);
  CHECK_THAT(trained.errors, Contains("line 52: the label -9999"));
  CHECK(train(rows(50), flags + Command{"--keep", "target"}).number("rows") == 200);
}

TEST_CASE("the C takes a microphone's integers as they come", "[slow]") {
  const Sandbox sandbox;
  const bool is_float = GENERATE(false, true);
  for (int take = 0; take < 4; ++take) {
    std::string samples;
    for (int i = 0; i < 40; ++i) {
      const double value = std::sin(i * (1 + take % 2)) / 50;
      samples += is_float ? packed_as({static_cast<float>(value)})
                          : packed_as({static_cast<std::int16_t>(value * 32768)});
    }
    sandbox.add({{fmt::format("d/{}/{}.wav", take % 2, take),
                  wav_file(samples, is_float ? 32 : 16, 1, 8000, is_float)}});
  }
  sandbox.run(cli({"train", "d", "--features", "raw", "--tables", "4", "-o", "m"}));
  sandbox.run(cli({"emit", "c", "m", "--name", "ear", "-o", "."}));
  sandbox.add({{"main.c", R"(#include "ear.h"
int main(void) {
  long pcm, moving = 0;
  for (pcm = -32768; pcm < 32768; ++pcm) {
    const ear_ints_t integer = {(int32_t)(pcm * (1L << (EAR_PCM_BITS - 16)))};
    const ear_floats_t full_scale = {(float)pcm / 32768};
    int16_t from_integer, from_float;
    ear_sample_from_ints(&from_integer, &integer);
    ear_sample_from_floats(&from_float, &full_scale);
    if (from_integer != from_float) return 1;
    moving += from_integer > -32768 && from_integer < 32767;
  }
  return moving < 1000;
})"}});
  for (const char* depth : {"-DUSUAL", "-DEAR_PCM_BITS=32"}) {
    sandbox.run({"cc", "-Wall", "-Werror", depth, "main.c", "ear_fields.c", "-o", "main"});
    CHECK(sandbox.attempt({"./main"}).status == 0);
  }
}

}  // namespace
}  // namespace polycirc::test
