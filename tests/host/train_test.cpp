// `polycirc train` on the kinds of data that its defaults have to cope with.

#include "train/train.hpp"

#include <fmt/format.h>

#include <functional>
#include <set>

#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"
#include "train/fit.hpp"

namespace polycirc::test {
namespace {

using host::Command;

/// Writes train.csv and test.csv, whose rows come from `row(random, is_test)`.
struct WithGeneratedData : Sandbox {
  void generate(const std::string& header, std::size_t rows,
                const std::function<std::string(Random&, bool)>& row) const {
    Random random(1);
    for (const bool is_test : {false, true}) {
      std::string text = header + '\n';
      for (std::size_t i = 0; i < rows; ++i) text += row(random, is_test) + '\n';
      add({{is_test ? "test.csv" : "train.csv", text}});
    }
  }

  [[nodiscard]] static Command training(const Command& flags) {
    return cli({"train", "train.csv", "--test", "test.csv", "-o", "m", "--json", "--tables",
                "40"}) +
           flags;
  }
  [[nodiscard]] double balanced_accuracy(const Command& flags) const {
    return run(training(flags)).number("test_balanced_accuracy");
  }

  /// An 8x8 image of a bar, upright or level, in one of two places that only the test moves.
  void generate_bars(double ink) const {
    std::string header;
    for (int i = 0; i < 64; ++i) header += fmt::format("p{},", i);
    generate(header + "label", 200, [ink](Random& random, bool is_test) {
      const bool upright = random.below(2) == 0;
      const std::uint32_t place = is_test ? 2 + 2 * random.below(2) : 3;
      std::string row;
      for (std::uint32_t i = 0; i < 64; ++i)
        row += fmt::format("{},", (upright ? i % 8 : i / 8) == place ? ink : 0);
      return row + (upright ? "upright" : "level");
    });
  }
};

TEST_CASE_METHOD(WithGeneratedData,
                 "a class of 1 row in 1,000, in a feature's far tail, is learnt") {
  generate("level,noise,label", 20'000, [](Random& random, bool) {
    const double level = random.below(1'000'000) / 1e4;
    return fmt::format("{},{},{}", level, random.below(1000), level > 99.9 ? "fault" : "fine");
  });
  const Outcome outcome = run(training({"--epochs", "5"}));
  CHECK(outcome.number("test_balanced_accuracy") > 0.9);
  CHECK(outcome.number("test_accuracy") > 0.9995);
}

TEST_CASE_METHOD(
    WithGeneratedData,
    "balanced class weights trade plain accuracy for a rare class's, and learn keeps to that") {
  // Even above 80, only one row in five is a fault.
  generate("level,label", 8000, [](Random& random, bool) {
    const std::uint32_t level = random.below(100);
    return fmt::format("{},{}", level, level >= 80 && random.below(5) == 0 ? "fault" : "fine");
  });
  CHECK(run(training({"--epochs", "8"})).number("test_accuracy") > 0.95);
  CHECK(balanced_accuracy({"--epochs", "8", "--class-weight", "balanced"}) > 0.87);

  const auto after_learning = [&](const std::string& model, const Command& flags) {
    run(cli({"learn", model, "train.csv", "--epochs", "3", "-o", "learnt"}) + flags);
    return run(cli({"eval", "learnt", "test.csv", "--json"})).number("balanced_accuracy");
  };
  CHECK(after_learning("m", {}) > 0.87);
  CHECK(after_learning("m", {"--class-weight", "none"}) < 0.7);
  std::filesystem::rename(file("learnt"), file("plain"));
  CHECK(run(cli({"info", "plain", "--json"})).json("head_starts") == "[]");
  CHECK(after_learning("plain", {"--class-weight", "balanced"}) > 0.87);
}

TEST_CASE_METHOD(WithGeneratedData,
                 "shifting teaches a model images that have moved, at any scale") {
  generate_bars(GENERATE(255.0, 0.75, -3.0));
  const Command flags = {"--shape", "8x8", "--epochs", "60"};
  CHECK(balanced_accuracy(flags) < 0.9);
  CHECK(balanced_accuracy(flags + Command{"--shift", "1"}) == 1);
  CHECK_THAT(run(cli({"info", "m"})).output, Contains("8x8 image"));
}

TEST_CASE_METHOD(WithGeneratedData, "a shape or a shift that does not suit the data is refused") {
  generate_bars(1);
  const auto [flags, message] = GENERATE(table<Command, std::string>({
      {Command{"--shape", "8x9"}, "has 72 pixels, but train.csv has 64 features"},
      {Command{"--shape", "64"}, "as in 28x28"},
      {Command{"--shape", "8x8x1x1"}, "as in 28x28"},
      {Command{"--shape", "8x8x3"}, "has 192 values"},
      {Command{"--slide", "2"}, "--shape"},
      {Command{"--shape", "8x8", "--slide", "2", "--wide"}, "only a plain one"},
      {Command{"--shift", "1"}, "--shape"},
      {Command{"--shape", "8x8", "--shift", "4"}, "out of sight"},
      {Command{"--class-weight", "heavy"}, "balanced"},
  }));
  const Outcome outcome = attempt(training(flags));
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.errors, Contains(message));
}

TEST_CASE_METHOD(WithGeneratedData,
                 "with only a few bits and noisy labels, each case gets its majority") {
  generate("x,y", 1500, [](Random& random, bool is_test) {
    const std::uint32_t x = random.below(3);
    return fmt::format("k{},{}", x, (x + (!is_test && random.below(100) < 35 ? 1 : 0)) % 2);
  });
  for (const char* seed : {"1", "2", "3", "4"}) {
    CHECK(run(cli({"train", "train.csv", "--test", "test.csv", "--epochs", "20", "--seed", seed,
                   "-o", "m", "--json"}))
              .number("test_accuracy") == 1);
  }
}

TEST_CASE_METHOD(WithGeneratedData,
                 "one flag that decides, among many that do not, is learnt from few rows") {
  std::string header;
  for (int f = 0; f < 3000; ++f) header += fmt::format("f{},", f);
  generate(header + "y", 100, [](Random& random, bool /*is_test*/) {
    std::string row;
    for (int f = 0; f < 3000; ++f) row += random.below(2) == 0 ? "0," : "1,";
    return row + row[row.size() - 2];
  });
  CHECK(
      run(cli({"train", "train.csv", "--test", "test.csv", "--epochs", "40", "-o", "m", "--json"}))
          .number("test_accuracy") > 0.97);
}

TEST_CASE("the model is the same on every kernel and with any number of threads") {
  host::TrainOptions options{.epochs = 2, .tables = 70};
  if (GENERATE(false, true)) {
    options.shape = ImageShape{8, 8};
    options.shift = 1;
    options.balanced = true;
  }
  const host::Dataset data = host::load_dataset({project_file("examples/data/digits-test.csv")});
  std::set<Bytes> files;
  for (const Kernel kernel : all_kernels()) {
    for (const unsigned threads : {1U, 2U, 3U, 50U}) {
      options.threads = threads;
      files.insert(to_vector(host::train(data, options, kernel).model->bytes()));
    }
  }
  CHECK(files.size() == 1);
  ++options.seed;
  CHECK(!files.contains(to_vector(host::train(data, options).model->bytes())));
}

TEST_CASE("pixel thresholds are cheap, and lean towards the background") {
  const auto thresholds = [](unsigned dark_share, unsigned count) {
    Bytes pixels(std::size_t{256} * dark_share);
    for (unsigned code = 0; code < 256; ++code) pixels.push_back(static_cast<std::uint8_t>(code));
    host::Dataset data{.source = "",
                       .rows = pixels.size(),
                       .features = {{"p", pixels}},
                       .labels = {},
                       .image_shape = {1, 1},
                       .lines = {}};
    return fit_pixels(data, count).thresholds;
  };
  CHECK(thresholds(0, 1) == Bytes{127});
  CHECK(thresholds(0, 3) == Bytes{63, 127, 191});
  CHECK(thresholds(4, 1) == Bytes{63});
}

}  // namespace
}  // namespace polycirc::test
