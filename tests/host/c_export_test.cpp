#include "host/c_export/c_export.hpp"

#include <fmt/format.h>

#include <cmath>

#include "host/model/examples.hpp"
#include "host/support/text.hpp"
#include "host/targets/host_target.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/targets.hpp"

namespace polycirc::test {
namespace {

using host::Command;

const Command strict = {"-Wall", "-Wextra", "-Wconversion", "-Wpedantic", "-Werror", "-O1"};
const Command as_c = {"gcc", "-std=c99", "-fsanitize=undefined", "-fno-sanitize-recover=all"};
const Command as_cpp = {"g++", "-std=c++11", "-x", "c++"};
const Command for_avr = {"avr-gcc", "-std=c99", "-mmcu=atmega328p"};

/// A program that runs the export on rows that are compiled in, and prints how many of its answers
/// differ from the host's. On an AVR it prints through the UART, and sleeping ends the simulation.
constexpr std::string_view checker = R"(
#include <stdio.h>
#include <string.h>
#include "classifier.h"
#ifdef __AVR__
#include <avr/io.h>
#define FINISH(text) for (const char* c = text; *c; UDR0 = (uint8_t)*c++) \
    for (UCSR0B = 1 << TXEN0; !(UCSR0A & (1 << UDRE0));) {} \
    for (volatile unsigned wait = 0; wait < 60000; ++wait) {} __asm__("cli\nsleep")
#else
#define FINISH(text) fputs(text, stdout)
#endif
#include "vectors.h"
int main(void) {
  static classifier_score_t scores[CLASSIFIER_CLASSES];
  unsigned wrong = 0;
#if LEARNER
  static classifier_state_t state;
  classifier_init(&state);
#endif
  for (unsigned r = 0; r < sizeof classes / sizeof *classes; ++r) {
    const uint8_t* row = rows + r * CLASSIFIER_ROW_BYTES;
#if LEARNER
    wrong += classifier_predict(&state, row, scores) != classes[r];
    wrong += classifier_learn(&state, row, CLASSIFIER_CLASSES) != classes[r];
    wrong += classifier_learn(&state, row, labels[r]) != classes[r];
#else
    wrong += classifier_scores(row, scores) != classes[r] || classifier_classify(row) != classes[r];
#endif
    wrong += memcmp(scores, expected + r * CLASSIFIER_CLASSES, sizeof scores) != 0;
  }
#if LEARNER
  uint32_t sum = 0;
  for (unsigned i = 0; i < sizeof state; ++i) sum = sum * 31 + state.counters[i];
  wrong += sum != STATE_SUM;
#endif
  FINISH(wrong == 0 ? "all agree\n" : "some differ\n");
  return 0;
}
)";

struct Export : Sandbox {
  Export(const Model& model, bool learner, std::size_t row_count) {
    add(host::export_c(model, {.learner = learner}));
    const host::Rows rows = probing_rows(model, row_count);
    const Numbers labels = random_labels(model, row_count);
    const auto reference = host::open_host(model, learner);
    const host::Answers answers = reference->run(rows.view(), learner ? labels : Numbers{});
    std::uint32_t sum = 0;
    const StoredModel learnt = host::with_counters(model, reference->counters());
    for (const std::uint8_t byte : learnt->learning_state()->counters) sum = sum * 31 + byte;
    add({{"check.c", std::string(checker)},
         {"vectors.h",
          fmt::format(
              "#define LEARNER {:d}\n#define STATE_SUM {}u\nconst uint8_t rows[] = {{{}}};\n"
              "const uint16_t labels[] = {{{}}}, classes[] = {{{}}};\n"
              "const classifier_score_t expected[] = {{{}}};\n",
              learner, sum, fmt::join(rows.bytes, ","), fmt::join(labels, ","),
              fmt::join(answers.classes, ","), fmt::join(answers.scores, ","))}});
  }

  [[nodiscard]] std::string verdict(const Command& compiler) const {
    run(compiler + strict + Command{"-c", "classifier.c", "classifier_reals.c"});
    run(compiler + Command{"-O1", "check.c", "-x", "none", "classifier.o", "-o", "check"});
    if (compiler != for_avr) return run({"./check"}).output;
    const Outcome simulated =
        run({"timeout", "60", "simavr", "-m", "atmega328p", "-f", "16000000", "check"});
    return simulated.output + simulated.errors;
  }
};

TEST_CASE("the C export agrees with the host as C, as C++ and on an AVR", "[slow]") {
  const auto [recipe, learner] = GENERATE(table<ModelRecipe, bool>({
      {{.class_sizes = {255, 256, 257}}, false},
      {{.features = {FeatureType::i8}, .bits = 1, .class_sizes = {1, 1}, .fan_in = 2}, true},
      {{.fan_in = 5, .counter_bits = 3}, true},
      {{.bits = 300, .fan_in = 3, .counter_bits = 8}, true},
      {{.class_sizes = {255, 256, 257, 257}, .fan_in = 2, .unanimous = true}, false},
  }));
  CAPTURE(recipe.fan_in, learner);
  const Export folder(*random_model(recipe), learner, 30);
  for (const Command& compiler : {as_c, as_cpp, for_avr})
    CHECK_THAT(folder.verdict(compiler), Contains("all agree"));
}

TEST_CASE("a fault planted in the C export is seen", "[slow]") {
  const Export folder(*random_model(), false, 30);
  folder.add({{"classifier.c",
               replaced(folder.read("classifier.c"), "code > threshold", "code >= threshold")}});
  for (const Command& compiler : {as_c, for_avr})
    CHECK_THAT(folder.verdict(compiler), Contains("some differ"));
}

TEST_CASE("the C export has room for 300 classes, 40,000 features and 100,000 tables", "[slow]") {
  CHECK(Export(*wide_model(), true, 5).verdict(as_c) == "all agree\n");
  const StoredModel large = random_model({.features = std::vector(40'000, FeatureType::u16),
                                          .bits = 70'000,
                                          .class_sizes = {70'000, 30'000}});
  CHECK(Export(*large, false, 2).verdict(as_c) == "all agree\n");
}

TEST_CASE("two exports with awkward names link into one program, and print labels as spelt",
          "[slow]") {
  const Sandbox sandbox;
  random_model({.features = std::vector(16, FeatureType::u8),
                .class_sizes = Numbers(16, 1),
                .names = awkward_names})
      .save(sandbox.file("m"));
  sandbox.run(cli({"emit", "c", "m", "-o", ".", "--name", "int"}));
  sandbox.run(cli({"emit", "c", "m", "-o", ".", "--name", "2x", "--learner"}));
  const std::string includes = "#include \"model_int.h\"\n#include \"model_2x.h\"\n";
  sandbox.add({{"one.c", includes + includes +
                             "const char *name(uint16_t c) { return model_2x_class_name(c); }\n"},
               {"two.c", includes + includes +
                             "#include <stdio.h>\nconst char *name(uint16_t c);\n"
                             "int main(void) { for (uint16_t c = 0; c < MODEL_INT_CLASSES; ++c) "
                             "puts(name(c)); return 0; }\n"}});
  sandbox.run(as_c + strict +
              Command{"one.c", "two.c", "model_int.c", "model_2x.c", "model_int_reals.c",
                      "model_2x_reals.c"});
  CHECK(sandbox.run({"./a.out"}).output == fmt::format("{}\n", fmt::join(awkward_names, "\n")));
}

TEST_CASE("the C helper codes real values exactly as the host does", "[slow]") {
  Random random(1);
  const auto any = [&random](double low, double high) {
    return low + (high - low) * random.below(4097) / 4096;
  };
  const auto table = [&](double beyond) {
    std::string text = "tiny,huge,negative,whole,gappy,label\n";
    for (int row = 0; row < 200; ++row) {
      const double special = row % 20 == 0   ? std::nan("")
                             : row % 20 == 1 ? -HUGE_VAL
                                             : any(-beyond, 1);
      text +=
          fmt::format("{},{},{},{},{},{}\n", any(0.001 - beyond, 0.009),
                      any(1e9 - beyond, 1e9 + 1 + beyond), any(-7e10, -6.9e10 + 1e9 * beyond),
                      beyond > 0 ? special * 300 : std::floor(any(-300, 300)), special, row % 2);
    }
    return text;
  };
  const Sandbox sandbox;
  sandbox.add(
      {{"train.csv", table(0)},
       {"test.csv", table(0) + table(2).substr(37)},
       {"main.c",
        "#include <stdio.h>\n#include \"classifier.h\"\nint main(void) {\n"
        "  double v[5]; uint8_t row[CLASSIFIER_ROW_BYTES]; if (scanf(\"%*s\") != 0) return 1;\n"
        "  while (scanf(\"%lf,%lf,%lf,%lf,%lf,%*d\", v, v + 1, v + 2, v + 3, v + 4) == 5) {\n"
        "    classifier_make_row(row, v); fwrite(row, 1, sizeof row, stdout); }\n  return 0; "
        "}\n"}});
  sandbox.run(cli({"train", "train.csv", "--epochs", "0", "-o", "m"}));
  sandbox.run(cli({"emit", "c", "m", "-o", "."}));
  sandbox.run(as_c + strict + Command{"main.c", "classifier_reals.c"});
  const host::Examples expected = host::load_examples(
      *StoredModel::load(sandbox.file("m")), {sandbox.file("test.csv")}, host::LabelUse::none);
  REQUIRE(expected.rows.view().size() == 400);
  CHECK(to_vector(host::bytes_of(sandbox.attempt({"./a.out"}, sandbox.read("test.csv")).output)) ==
        expected.rows.bytes);
}

TEST_CASE("the Arduino library's sketch builds for an Uno with Arduino's own core", "[slow]") {
  const Sandbox sandbox;
  random_model({.class_sizes = {10, 10}}).save(sandbox.file("m"));
  sandbox.run(cli({"emit", "arduino", "m", "-o", "."}) + GENERATE(Command{}, Command{"--learner"}));
  CHECK_THAT(sandbox.read("library.properties"), Contains("name=classifier\n"));
  CHECK(Outcome{0, sandbox.read("library.json"), ""}.json("name") == "\"classifier\"");

  const std::string avr = "/usr/share/arduino/hardware/arduino/avr/";
  Command build = {"avr-gcc",
                   "-mmcu=atmega328p",
                   "-Os",
                   "-DF_CPU=16000000L",
                   "-DDECIMAL_DIG=9",
                   "-std=gnu++11",
                   "-fno-exceptions",
                   "-ffunction-sections",
                   "-Wl,--gc-sections",
                   "-Isrc",
                   "-I" + avr + "cores/arduino",
                   "-I" + avr + "variants/standard",
                   "src/classifier.c",
                   "src/classifier_reals.c",
                   "sketch.cpp",
                   "-o",
                   "sketch"};
  for (const char* source : {"main.cpp", "HardwareSerial.cpp", "HardwareSerial0.cpp", "Print.cpp",
                             "Stream.cpp", "WString.cpp", "abi.cpp", "hooks.c", "wiring.c"}) {
    build.push_back(avr + "cores/arduino/" + source);
  }
  sandbox.add(
      {{"sketch.cpp", "#include <Arduino.h>\n" + sandbox.read("examples/Classify/Classify.ino")}});
  sandbox.run(build);
  CHECK_THAT(sandbox.run({"avr-nm", "sketch"}).output, Contains("classifier_set_feature"));
}

}  // namespace
}  // namespace polycirc::test
