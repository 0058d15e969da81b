// The C and the sketch of a model that takes samples.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emit/c_export.hpp"
#include "host/deploy/src/targets/core_targets.hpp"
#include "model/target.hpp"
#include "polycirc/signal/sample_stream.hpp"
#include "tests/host/c_tools.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/layer_models.hpp"
#include "tests/support/markdown.hpp"
#include "tests/support/signal_models.hpp"

namespace polycirc::test {
namespace {

using host::Command;

/// Pushes each sample from floats, and checks every answer and its scores. Then it makes each of
/// those rows again from doubles.
constexpr std::string_view stream_checker = R"(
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
static classifier_stream_t stream;
static unsigned wrong, answered;
static void check(int answer) {
  static uint8_t row[CLASSIFIER_ROW_BYTES];
  static double values[CLASSIFIER_FEATURES];
  classifier_score_t scores[CLASSIFIER_CLASSES];
  if (answer == CLASSIFIER_WAITING) return;
#ifdef LAYERED
  wrong += answer != classes[answered] || answer != classifier_last_scores(&stream, scores);
  wrong += memcmp(scores, expected + answered * CLASSIFIER_CLASSES, sizeof scores) != 0;
  wrong += answer != classifier_scores(rows + answered * CLASSIFIER_ROW_BYTES, scores);
  wrong += memcmp(scores, expected + answered++ * CLASSIFIER_CLASSES, sizeof scores) != 0;
#else
  wrong += answer != classes[answered] || answer != classifier_scores(stream.row, scores);
  wrong += memcmp(scores, expected + answered++ * CLASSIFIER_CLASSES, sizeof scores) != 0;
  for (unsigned f = 0; f < CLASSIFIER_FEATURES; ++f)
    values[f] = (int16_t)(stream.row[2 * f] | (unsigned)stream.row[2 * f + 1] << 8) / (f < CLASSIFIER_SAMPLES * CLASSIFIER_CHANNELS ? 8.0 : 1.0);
  classifier_make_row(row, values);
  wrong += memcmp(row, stream.row, sizeof row) != 0;
#endif
}
int main(void) {
  static const uint16_t given[] = {0, 1, 1, 2, 0, 0, 2}, smoothed[] = {0, 1, 1, 1, 0, 0, 0};
  static classifier_smoother_t smoother;
  classifier_begin(&stream);
  for (unsigned s = 0; s < sizeof ends; ++s) {
    union { classifier_floats_t fields; float values[CLASSIFIER_CHANNELS]; } readings;
    int16_t sample[CLASSIFIER_CHANNELS];
    for (unsigned c = 0; c < CLASSIFIER_CHANNELS; ++c) readings.values[c] = codes[s * CLASSIFIER_CHANNELS + c] / 8.0f;
    classifier_sample_from_floats(sample, &readings.fields);
#ifdef CLASSIFIER_HOP
    check(classifier_push(&stream, sample));
    if (ends[s]) classifier_begin(&stream);
#else
    classifier_push(&stream, sample);
    if (ends[s]) check(classifier_finish(&stream));
#endif
  }
#ifdef LAYERED
  /* Again, with each recording as a block. */
  wrong += answered != sizeof classes;
  answered = 0;
  for (const int16_t *at = codes, *end = codes; end != codes + sizeof ends * CLASSIFIER_CHANNELS;) {
    end += CLASSIFIER_CHANNELS;
    if (!ends[(end - codes) / CLASSIFIER_CHANNELS - 1]) continue;
#ifdef CLASSIFIER_HOP
    while (at != end) check(classifier_push_block(&stream, &at, end));
    classifier_begin(&stream);
#else
    classifier_push_block(&stream, &at, end);
    check(classifier_finish(&stream));
    check(classifier_finish(&stream));
#endif
  }
#endif
  for (unsigned i = 0; i < 21; ++i) wrong += classifier_smooth(&smoother, given[i % 7], 3) != smoothed[i % 7] && i % 7 > 1;
  FINISH(wrong == 0 && answered == sizeof classes ? "all agree\n" : "some differ\n");
  return 0;
}
)";

struct StreamExport : Sandbox {
  explicit StreamExport(const Model& model, bool learner = false) {
    add(host::export_c(model, {.learner = learner}));
    const host::Rows rows = probing_rows(model, 6);
    const host::Answers answers = host::open_host(model, false)->run(rows.view(), {});
    std::vector<Row> each(rows.view().size());
    for (std::size_t r = 0; r < each.size(); ++r) each[r] = rows.view()[r];
    std::vector<std::int64_t> codes;
    std::vector<int> ends;
    for (const sim::Transfer& transfer : sim::transfers_for(host::stream_shape(model), each)) {
      for (std::size_t at = 0; at < transfer.data.size(); at += 2)
        codes.push_back(read_feature(transfer.data, at, FeatureType::i16));
      ends.push_back(transfer.last ? 1 : 0);
    }
    add({{"check.c", std::string(stream_checker)},
         {"vectors.h",
          fmt::format("const int16_t codes[] = {{{}}};\nconst uint8_t ends[] = {{{}}}, classes[] = "
                      "{{{}}};\n"
                      "const classifier_score_t expected[] = {{{}}};\n",
                      fmt::join(codes, ","), fmt::join(ends, ","), fmt::join(answers.classes, ","),
                      fmt::join(answers.scores, ","))}});
    if (!model.stage(0).takes_samples) return;
    std::vector<std::uint8_t> bytes;
    for (const Row row : each) bytes.insert(bytes.end(), row.begin(), row.end());
    add({{"vectors.h",
          read("vectors.h") + fmt::format("#define LAYERED\nconst uint8_t rows[] = {{{}}};\n",
                                          fmt::join(bytes, ","))}});
  }

  [[nodiscard]] std::string verdict(const Command& compiler) const {
    run(compiler + strict +
        Command{"-c", "classifier.c", "classifier_fields.c", "classifier_reals.c"});
    run(compiler + Command{"-O1", "check.c", "-x", "none", "classifier.o", "classifier_fields.o",
                           "classifier_reals.o", "-o", "check"});
    if (compiler[0] != "avr-gcc") return run({"./check"}).output;
    check_as_old_avr_cpp(*this);
    return simulate_avr(*this, "atmega1284p", "check");
  }
};

TEST_CASE("a stream through the C gives the host's answers, also on an AVR", "[slow]") {
  SignalRecipe recipe = GENERATE(from_range(framings_to_test()));
  CAPTURE(recipe.framing.capacity);
  if (recipe.framing.capacity >= 32) recipe.frames = recipe.framing.capacity / 10;
  const StreamExport folder(*signal_model(recipe), /*learner=*/recipe.framing.channels == 1);
  CHECK_THAT(folder.verdict(as_c), Contains("all agree"));
  if (recipe.framing.channels == 3) {
    CHECK_THAT(folder.verdict({"avr-gcc", "-std=c99", "-mmcu=atmega1284p"}), Contains("all agree"));
    folder.run(Command{"g++", "-std=c++11", "-x", "c++", "-fsyntax-only", "classifier.c",
                       "classifier_fields.c", "classifier_reals.c"} +
               strict);
  }
}

TEST_CASE("a fault planted in the C's front end is seen", "[slow]") {
  const auto [from, to] = GENERATE(
      table<std::string, std::string>({{"* 89 >> 16", "* 88 >> 16"}, {"count - start", "count"}}));
  const StreamExport folder(*signal_model({.frames = 4}));
  folder.add({{"classifier.c", replaced(folder.read("classifier.c"), from, to)}});
  CHECK_THAT(folder.verdict(as_c), Contains("some differ"));
}

TEST_CASE("a stream through layers in C gives the host's answers, also on an AVR", "[slow]") {
  const host::StackShape stack = GENERATE(from_range(stacks_to_test()));
  CAPTURE(stack.frames.window);
  const StreamExport folder(*layered_model(stack), /*learner=*/stack.frames.channels != 2);
  CHECK_THAT(folder.verdict(as_c + Command{"-fsanitize=undefined", "-fno-sanitize-recover"}),
             Contains("all agree"));
  if (stack.layers.size() < 2) return;
  CHECK_THAT(folder.verdict({"avr-gcc", "-std=c99", "-mmcu=atmega1284p"}), Contains("all agree"));
  folder.run(Command{"g++", "-std=c++11", "-x", "c++", "-fsyntax-only", "classifier.c"} + strict);
}

TEST_CASE("a fault planted in the C's frames or layers is seen", "[slow]") {
  const auto [from, to] =
      GENERATE(table<std::string, std::string>({{"high / 8u", "high / 4u"},
                                                {"(lanes3 << 12)", "(lanes3 << 11)"},
                                                {"left = 3", "left = 5"}}));
  const StreamExport folder(*layered_model(stacks_to_test().front()));
  folder.add({{"classifier.c", replaced(folder.read("classifier.c"), from, to)}});
  CHECK_THAT(folder.verdict(as_c), Contains("some differ"));
}

/// Gives the page's example recordings of several lengths.
constexpr std::string_view long_recorder = R"(
#include <stdio.h>
void act_on(const char *label) { puts(*label ? "answered" : "no label"); }
void too_long(uint32_t samples) { printf("%u left out, ", (unsigned)samples); }
int main(void) {
  static const classifier_floats_t readings;
  static const unsigned lengths[] = {16, 17, 3, 100, 0};
  for (unsigned r = 0; r < 5; ++r) {
    for (unsigned s = 0; s < lengths[r]; ++s) on_sample(&readings);
    on_end_of_recording();
  }
}
)";

TEST_CASE("the C and SampleStream say how much of a recording found no room", "[slow]") {
  const StoredModel model = signal_model({.framing = {.capacity = 16, .hop = 0, .length = 16}});
  const Sandbox sandbox;
  sandbox.add(host::export_c(*model, {}));
  sandbox.add({{"main.c", fenced_blocks(sandbox.read("classifier.md"), "c").at(0) +
                              std::string(long_recorder)}});
  sandbox.run(as_c + Command{"main.c", "classifier.c", "classifier_fields.c"});
  CHECK(sandbox.run({"./a.out"}).output ==
        "answered\n1 left out, answered\nanswered\n84 left out, answered\n");

  Bytes row(model->row_bytes());
  SampleStream stream(FrontEnd::of(*model).value().framing, row);
  for (const std::uint32_t length : {21U, 16U}) {
    for (std::uint32_t s = 0; s < length; ++s) stream.push(Bytes(stream.sample_bytes()));
    REQUIRE(stream.finish());
    CHECK(stream.left_out() == length - 16);
    CHECK(read_feature(row, row.size() - 4, FeatureType::u32) == 16);
  }
}

/// Runs the sketch with Arduino's own clock and Serial, and a sensor and a button of our own. It
/// says whether the sketch kept to its rate, and within the RAM that it claims.
constexpr std::string_view sampling_runner = R"(
#include <Arduino.h>
static unsigned reads;
#define analogRead(pin) (reads++ * 37 % 1024)
#define digitalRead(pin) (reads % 10 == 9)
#define pinMode(pin, mode)
#include "examples/Classify/Classify.ino"
extern "C" char __heap_start;
int main() {
  char* unused = &__heap_start;
  memset(unused, 0xA5, SP - 8 - (unsigned)unused);
  init();
  UCSR0B = _BV(TXEN0);
  UDR0 = '\n';  // simavr reports the port busy until it has sent something
  setup();
  while (reads < 41) loop();
  const unsigned long taken = millis();
  while (*unused == (char)0xA5) ++unused;
  const unsigned used = CLASSIFIER_AVR_RAM_BYTES - (unused - &__heap_start) - sizeof reads;
  Serial.println(taken >= 795 && taken < 830 ? F("on time") : F("astray"));
  Serial.println(used <= CLAIMED_RAM + 128 ? F("fits") : F("overflows"));
  delay(10);
  asm("cli\nsleep");
}
)";

TEST_CASE("the sketch samples at the model's rate on an Uno, and prints labels", "[slow]") {
  const std::uint32_t hop = GENERATE(8U, 0U);
  const Sandbox sandbox;
  sandbox.add(host::export_arduino(
      *signal_model(
          {.framing =
               {.capacity = 16, .hop = hop, .length = 16, .rate_samples = 50, .rate_seconds = 1},
           .frames = 2,
           .measures = 6}),
      {}));
  sandbox.add({{"runner.cpp", std::string(sampling_runner)}});
  sandbox.run(arduino_compiler(sandbox) + arduino_sources() +
              Command{"src/classifier.c", "src/classifier_fields.c"});
  const std::string output = simulate_avr(sandbox, "atmega328p", "a.out");
  CHECK_THAT(output, Catch::Matchers::Matches(R"(([^c]*c[0-2]){4}[^c]*on time[^c]*fits[^c]*)"));
}

}  // namespace
}  // namespace polycirc::test
