#include "emit/c_export.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/target.hpp"
#include "polycirc/stages/heads.hpp"
#include "support/text.hpp"
#include "tests/host/c_tools.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/targets.hpp"
#include "text/source_text.hpp"

namespace polycirc::test {
namespace {

using host::Command;

const Command as_cpp = {"g++", "-std=c++11", "-x", "c++"};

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
#if defined CLASSIFIER_CERTAIN || defined CLASSIFIER_VALUE_OFFSET
#include "classifier_head.c"
#endif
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
#ifndef CLASSIFIER_VALUE_OFFSET
    wrong += classifier_learn(&state, row, CLASSIFIER_CLASSES) != classes[r];
#endif
    wrong += classifier_learn(&state, row, labels[r]) != classes[r];
#else
    wrong += classifier_scores(row, scores) != classes[r] || classifier_classify(row) != classes[r];
#endif
    for (unsigned c = 0; c < CLASSIFIER_CLASSES; ++c) {
      wrong += scores[c] != expected[r * RESULTS + c];
#ifdef CLASSIFIER_CERTAIN
      uint16_t shares[CLASSIFIER_CLASSES];
      classifier_probabilities(scores, shares);
      wrong += shares[c] != expected[r * RESULTS + CLASSIFIER_CLASSES + c];
#endif
    }
#ifdef CLASSIFIER_VALUE_OFFSET
    wrong += classifier_value(classes[r]) != (classes[r] - 7.0f) / 4;
    wrong += classifier_target(classifier_value(classes[r]) + 0.1f) != classes[r];
#endif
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
  Export(const Model& model, bool learner, std::size_t row_count,
         const host::CodeLimits& limits = {}) {
    add(host::export_c(model, {.learner = learner, .limits = limits}));
    const host::Rows rows = probing_rows(model, row_count);
    const Numbers labels = random_labels(model, row_count);
    const auto reference = host::open_host(model, learner);
    const host::Answers answers = reference->run(rows.view(), learner ? labels : Numbers{});
    std::uint32_t sum = 0;
    const StoredModel learnt = host::with_counters(model, reference->counters());
    for (const std::uint8_t byte : learnt->learning_state()->counters) sum = sum * 31 + byte;
    for (const std::span<const std::uint8_t> part : learnt->learnt_parts()) {
      for (const std::uint8_t byte : part) sum = sum * 31 + byte;
    }
    add({{"check.c", std::string(checker)},
         {"vectors.h",
          fmt::format(
              "#define LEARNER {:d}\n#define STATE_SUM {}u\nconst uint8_t rows[] = {{{}}};\n"
              "const uint16_t labels[] = {{{}}}, classes[] = {{{}}};\n"
              "const uint32_t expected[] = {{{}}};\n#define RESULTS {}\n",
              learner, sum, fmt::join(rows.bytes, ","), fmt::join(labels, ","),
              fmt::join(answers.classes, ","), fmt::join(answers.scores, ","),
              model.result_count())}});
  }

  [[nodiscard]] std::string verdict(const Command& compiler) const {
    run(compiler + strict +
        Command{"-c", "classifier.c", "classifier_fields.c", "classifier_reals.c"});
    run(compiler + Command{"-O1", "check.c", "-x", "none", "classifier.o", "-o", "check"});
    if (compiler != for_avr) return run({"./check"}).output;
    check_as_old_avr_cpp(*this);
    return simulate_avr(*this, "atmega328p", "check");
  }
};

TEST_CASE("the C export agrees with the host as C, as C++ and on an AVR", "[slow]") {
  const auto [recipe, learner] = GENERATE(table<ModelRecipe, bool>({
      {{.class_sizes = {255, 256, 257}}, false},
      {{.features = {FeatureType::i8}, .bits = 1, .class_sizes = {1, 1}, .fan_in = 2}, true},
      {{.fan_in = 5, .counter_bits = 3, .head_starts = {2, 0, 1}}, true},
      // An Uno has no room for a byte for each of these bits.
      {{.bits = 1201, .fan_in = 3, .counter_bits = 8}, true},
      {{.class_sizes = {255, 256, 257, 257}, .fan_in = 2, .unanimous = true}, false},
  }));
  CAPTURE(recipe.fan_in, learner);
  const Export folder(*random_model(recipe), learner, 30);
  for (const Command& compiler : {as_c, as_cpp, for_avr})
    CHECK_THAT(folder.verdict(compiler), Contains("all agree"));
}

TEST_CASE("wide tables in C agree with the host, as lines and as loops", "[slow]") {
  const auto [recipe, learner] = GENERATE(table<ModelRecipe, bool>({
      {{.class_sizes = Numbers(11, 20),
        .fan_in = 3,
        .weight_bits = 3,
        .counter_bits = 4,
        .margin = 30},
       true},
      {{.features = std::vector(9, FeatureType::u8),
        .class_sizes = {3, 3},
        .weight_bits = 1,
        .counter_bits = 8,
        .head_starts = {2, 0},
        .only_thresholds = true},
       true},
      {{.class_sizes = Numbers(26, 33), .fan_in = 2, .weight_bits = 1, .unanimous = true}, false},
  }));
  const bool straight = GENERATE(false, true);
  CAPTURE(recipe.fan_in, straight);
  const Export folder(*random_model(recipe), learner, 12,
                      straight ? host::CodeLimits{.flash_bytes = 1 << 20} : host::CodeLimits{});
  CHECK((folder.read("classifier.c").find("  TABLE(1, ") != std::string::npos) == straight);
  for (const Command& compiler : {straight ? as_c : as_cpp, for_avr})
    CHECK_THAT(folder.verdict(compiler), Contains("all agree"));
}

TEST_CASE("every head in C agrees with the host, and so does its rule for learning", "[slow]") {
  const ModelRecipe recipe = GENERATE(from_range(heads_to_test()));
  const bool learner = GENERATE(false, true);
  CAPTURE(recipe.class_sizes, learner);
  const Export folder(*random_model(recipe), learner, 30);
  CHECK_THAT(folder.verdict(learner ? for_avr : as_c), Contains("all agree"));
  if (learner || recipe.head != RandomHead::probabilities) return;
  folder.add({{"classifier_head.c", replaced(folder.read("classifier_head.c"), " + 0xFFFFu", "")}});
  CHECK_THAT(folder.verdict(as_c), Contains("some differ"));
}

TEST_CASE("sliding tables in C agree with the host, and so does their rule for learning",
          "[slow]") {
  ModelRecipe recipe = GENERATE(from_range(slides_to_test()));
  if (recipe.fan_in == 5) recipe.features = {FeatureType::i32};
  CAPTURE(recipe.fan_in);
  const Export folder(*random_model(recipe), recipe.fan_in > 2, 12);
  CHECK_THAT(folder.verdict(recipe.fan_in % 2 == 0 ? as_c : as_cpp), Contains("all agree"));
  if (recipe.fan_in != 6) return;
  recipe.class_sizes = {2, 1};
  recipe.bits = 2;
  recipe.seed = 5;
  CHECK_THAT(Export(*random_model(recipe), true, 6).verdict(for_avr), Contains("all agree"));
  folder.add({{"classifier.c",
               replaced(folder.read("classifier.c"), "other > threshold", "other >= threshold")}});
  CHECK_THAT(folder.verdict(as_c), Contains("some differ"));
}

TEST_CASE("a fault planted in the C export is seen", "[slow]") {
  const Export folder(*random_model(), false, 30);
  folder.add({{"classifier.c",
               replaced(folder.read("classifier.c"), "code > threshold", "code >= threshold")}});
  for (const Command& compiler : {as_c, for_avr})
    CHECK_THAT(folder.verdict(compiler), Contains("some differ"));
}

TEST_CASE("the C export has room for 300 classes, 40,000 features and 100,000 tables", "[slow]") {
  CHECK(Export(*many_class_model(), true, 5).verdict(as_c) == "all agree\n");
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
              Command{"one.c", "two.c", "model_int.c", "model_2x.c", "model_int_fields.c",
                      "model_2x_fields.c", "model_int_reals.c", "model_2x_reals.c"});
  CHECK(sandbox.run({"./a.out"}).output == fmt::format("{}\n", fmt::join(awkward_names, "\n")));
}

TEST_CASE("a C export is renamed if its header would hide a standard one, and Verilog is not",
          "[slow]") {
  for (const std::string name : {"math", "STDINT", "unistd", "Arduino", "spi", "binary", "sreg"}) {
    CHECK(text::c_file_stem(name) == "model_" + name);
    CHECK(text::identifier(name) == name);
  }
  for (const char* name : {"gesture", "vector", "mat"}) CHECK(text::c_file_stem(name) == name);

  const Sandbox sandbox;
  random_model().save(sandbox.file("m"));
  sandbox.add({{"f.blif", ".model signal\n.inputs a\n.outputs y\n.names a y\n0 1\n.end\n"}});
  const auto emit = [&](const Command& what) {
    return sandbox.run(cli(what + Command{"-o", "."}));
  };
  CHECK_THAT(emit({"emit", "c", "m", "--name", "math"}).errors, Contains("standard header"));
  emit({"emit", "arduino", "m", "--name", "Wire"});
  emit({"emit", "verilog", "m", "--name", "math"});
  emit({"circuit", "emit", "c", "f.blif"});
  emit({"circuit", "emit", "verilog", "f.blif"});
  for (const char* file :
       {"model_math.h", "src/model_Wire.h", "math.v", "circuit_signal.h", "signal.v"}) {
    CAPTURE(file);
    CHECK(sandbox.has(file));
  }
}

TEST_CASE("an AVR refuses to compile what it has no room for, and gives the numbers", "[slow]") {
  const Sandbox sandbox;
  const auto complaint = [&](const Command& arguments) {
    const Outcome outcome = sandbox.attempt(for_avr + Command{"-Os"} + arguments);
    CHECK((outcome.status == 0) == outcome.errors.empty());
    return outcome.errors;
  };
  sandbox.add(host::export_c(*random_model({.class_sizes = {32, 32}}), {.learner = true}));
  sandbox.add({{"main.c",
                "#include \"classifier.h\"\nuint8_t row[CLASSIFIER_ROW_BYTES];\n"
                "int main(void) { return CALL; }\n"}});
  const Command learns = {"-DCALL=classifier_learn(0, row, 0)", "main.c"};
  CHECK(complaint({"-DCALL=classifier_classify(row)", "main.c", "classifier.c"}).empty());
  CHECK_THAT(complaint(learns + Command{"-c"}), Contains("RAM to learn (state 2048, row 14"));
  CHECK_THAT(complaint(learns + Command{"-flto", "classifier.c"}), Contains("RAM to learn"));
  CHECK(complaint(learns + Command{"-c", "-DCLASSIFIER_AVR_RAM_BYTES=4096"}).empty());

  sandbox.add(host::export_c(*random_model({.features = std::vector(2048, FeatureType::u8),
                                            .bits = 300,
                                            .class_sizes = {1400, 1400}}),
                             {}));
  const std::string errors = complaint({"-fsyntax-only", "classifier.c"});
  CHECK_THAT(errors, Contains("bytes of RAM (row 2048,"));
  CHECK_THAT(errors, Contains("pin_values takes 33600 bytes of program memory"));
}

TEST_CASE("on a Mega the tables work beyond 64 KiB, and leave that to other data", "[slow]") {
  const Export folder(*random_model(), true, 5);
  // The filler alone nearly fills the near memory, and an odd size could misalign the code.
  folder.add({{"filler.s", ".section .progmem.data,\"a\"\n.skip 65001\n"},
              {"near.s", ".section .progmem.data,\"a\"\nnear_data: .byte 0\n"}});
  folder.run(Command{"avr-gcc", "-std=c99", "-mmcu=atmega2560"} + strict +
             Command{"-c", "classifier.c", "classifier_reals.c"});
  folder.run({"avr-gcc", "-std=c99", "-mmcu=atmega2560", "-O1", "filler.s", "check.c",
              "classifier.o", "near.s", "-o", "check"});
  CHECK_THAT(simulate_avr(folder, "atmega2560", "check"), Contains("all agree"));
  const std::string symbols = folder.run({"avr-nm", "check"}).output;
  CHECK(symbols.substr(symbols.find(" t near_data") - 8, 4) == "0000");
}

}  // namespace
}  // namespace polycirc::test
