// The seam for stages, through a program that has the two more kinds in tests/stages.

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "polycirc/signal/sample_stream.hpp"
#include "polycirc/stages/runner.hpp"
#include "tests/host/c_tools.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/layer_models.hpp"
#include "tests/support/signal_models.hpp"

namespace polycirc::test {
namespace {

/// The file of a model with more sections. This program lacks their kinds, so it must refuse it.
std::string with_sections(const Model& model, const std::vector<ModelSection>& added) {
  const ModelEdit edit{.learning_state = model.learning_state(), .added = added};
  Bytes bytes(expect(model_bytes(model, edit)));
  REQUIRE(write_model(model, edit, bytes).status() == Status::newer_format);
  return std::string(host::text_of(bytes));
}

host::Command staged_program(const host::Command& arguments) {
  return host::Command{POLYCIRC_BINARY_DIR "/tests/stages/polycirc_with_more_stages"} + arguments;
}

/// A folder with the file `staged`, and a log for it. That model averages pairs of samples, then
/// fours of those, and gives them to `plain`, whose winner needs a quorum.
struct Staged : Sandbox {
  static constexpr std::uint8_t quorum = 7;
  static inline const Bytes pairs = {3, 0, 0, 0, 1, 0, 0, 0};
  static inline const Bytes fours = {3, 0, 0, 0, 2, 0, 0, 0};

  Staged() {
    add({{"staged", file_with(pairs, fours, quorum)}});
    std::string log = "x0,x1,x2,label\n";
    const host::Rows aims = probing_rows(*plain, 60);
    HeapArena arena(Runner::bytes_needed(*plain));
    Runner runner = expect(Runner::create(*plain, arena));
    Random random(1);
    std::size_t overruled = 0;
    for (std::size_t r = 0; r < aims.view().size(); ++r) {
      std::array<std::array<std::int64_t, 3>, 8> samples = {};
      Bytes means(6);
      for (std::size_t c = 0; c < 3; ++c) {
        const std::int64_t aim = read_feature(aims.view()[r], 2 * c, FeatureType::i16);
        for (auto& sample : samples)
          sample.at(c) = std::clamp<std::int64_t>(aim + random.below(5) - 1, -32768, 32767);
        std::int64_t sum = 0;
        for (std::size_t i = 0; i < 8; i += 2)
          sum += (samples.at(i).at(c) + samples.at(i + 1).at(c)) >> 1;
        write_feature(means, 2 * c, FeatureType::i16, sum >> 2);
      }
      for (const auto& sample : samples) log += fmt::format("{},c1\n", fmt::join(sample, ","));
      const auto [best, scores] = expect(runner.run(means));
      const std::uint32_t answer = scores[best] < quorum ? 0 : best;
      overruled += answer == best ? 0 : 1;
      expected += fmt::format("c{} {}\n", answer, fmt::join(scores, " "));
    }
    REQUIRE(overruled > 0);
    add({{"log.csv", log}});
  }

  [[nodiscard]] std::string file_with(const Bytes& first, const Bytes& second,
                                      std::uint8_t votes) const {
    return with_sections(*plain,
                         {{"MEAN", first}, {"QUOR", Bytes{votes, 0, 0, 0}}, {"MEAN", second}});
  }

  [[nodiscard]] std::string predicted(const host::Command& flags = {}) const {
    const auto json = nlohmann::json::parse(
        run(staged_program({"predict", "staged", "log.csv", "--scores", "--json"}) + flags).output);
    std::string lines;
    for (std::size_t r = 0; r < json.at("predictions").size(); ++r)
      lines += fmt::format("{} {}\n", json["predictions"][r].get<std::string>(),
                           fmt::join(json.at("scores")[r].get<Numbers>(), " "));
    return lines;
  }

  StoredModel plain = random_model({.features = std::vector(3, FeatureType::i16)});
  std::string expected;
};

TEST_CASE("new kinds of stage run on the host in the file's order, and are described or refused") {
  const Staged folder;
  CHECK(folder.predicted() == folder.expected);
  CHECK_THAT(folder.run(staged_program({"info", "staged"})).output,
             Contains("windows of 8 samples of 3 channels, one every 8") &&
                 Contains("of 2 samples") && Contains("of 4 samples"));
  CHECK_THAT(folder.run(staged_program({"explain", "staged", "log.csv", "--row", "1"})).output,
             Contains("mean mean x"));
  CHECK_THAT(folder.attempt(staged_program({"emit", "blif", "staged", "-o", "."})).errors,
             Contains("'average'"));
  CHECK_THAT(folder.attempt(cli({"info", "staged"})).errors, Contains("newer polycirc"));

  folder.run(staged_program({"learn", "staged", "log.csv", "-o", "learnt"}));
  const auto id_of = [&](const char* file) {
    return folder.run(staged_program({"info", file, "--json"})).json("structure_id");
  };
  const std::string id = id_of("staged");
  CHECK(folder.read("learnt") != folder.read("staged"));
  CHECK(id_of("learnt") == id);
  // The means are rounded, so their order tells.
  folder.add({{"staged", folder.file_with(Staged::fours, Staged::pairs, Staged::quorum)}});
  CHECK(id_of("staged") != id);
  CHECK(folder.predicted() != folder.expected);
}

TEST_CASE("stages that do not fit together, or that pass a limit, are refused") {
  const Staged folder;
  const auto refusal = [&](const std::vector<ModelSection>& added) {
    folder.add({{"m", with_sections(*folder.plain, added)}});
    return folder.attempt(staged_program({"info", "m"})).errors;
  };
  const Bytes narrow = {2, 0, 0, 0, 1, 0, 0, 0};
  const Bytes slow = {3, 0, 0, 0, 15, 0, 0, 0};
  const Bytes same = {3, 0, 0, 0, 0, 0, 0, 0};
  const Bytes votes = {1, 0, 0, 0};
  CHECK_THAT(refusal({{"MEAN", narrow}, {"MEAN", Staged::pairs}}), Contains("contradict"));
  CHECK_THAT(refusal({{"QUOR", votes}, {"QUOR", votes}}), Contains("contradict"));
  CHECK_THAT(refusal({{"MEAN", slow}, {"MEAN", slow}}), Contains("limits"));
  CHECK_THAT(refusal(std::vector(limits::stages - 1, ModelSection{"MEAN", same})),
             Contains("limits"));
  CHECK(refusal(std::vector(limits::stages - 2, ModelSection{"MEAN", same})).empty());

  // The library can put one after a front end, and the C cannot.
  const StoredModel windows = signal_model({.measures = 4});
  const Bytes codes = {
      static_cast<std::uint8_t>(windows->encoder().row_bytes() / 2), 0, 0, 0, 1, 0, 0, 0};
  folder.add({{"m", with_sections(*windows, {{"MEAN", codes}})}});
  CHECK_THAT(folder.run(staged_program({"info", "m"})).output,
             Contains("windows of 52 samples of 3 channels, one every 24"));
  CHECK_THAT(folder.attempt(staged_program({"emit", "c", "m", "-o", "."})).errors,
             Contains("no later stage can have state"));
}

TEST_CASE("new kinds of stage reach the C, and its budget", "[slow]") {
  const Staged folder;
  folder.add({{"main.c", R"(#include <stdio.h>
#include "classifier.h"
int main(void) {
  static classifier_state_t state;
  classifier_stream_t stream;
  int16_t row[8][3];
  classifier_score_t s[3];
  FILE* const file = fopen("log.csv", "r");
  int i = 0;
  classifier_init(&state);
  classifier_begin(&stream);
  while (fscanf(file, "%*[^\n] %hd,%hd,%hd", row[i], row[i] + 1, row[i] + 2) == 3) {
    const int answer = classifier_push(&stream, row[i]);
    i = (i + 1) % 8;
    if ((answer == CLASSIFIER_WAITING) != (i != 0)) return 1;
    if (i != 0) continue;
    if (answer != classifier_scores((uint8_t *)row, s) || answer != classifier_predict(&state, (uint8_t *)row, 0)) return 2;
    printf("c%d %d %d %d\n", answer, s[0], s[1], s[2]);
  }
  return 0;
})"}});
  folder.run(staged_program({"emit", "c", "staged", "--learner", "-o", "."}));
  folder.run(as_c + strict + host::Command{"main.c", "classifier.c", "-o", "check"});
  CHECK(folder.run({"./check"}).output == folder.expected);

  const auto bounds = nlohmann::json::parse(
      folder.run(staged_program({"emit", "c", "staged", "-o", "m", "--measure", "--json"})).output);
  folder.plain.save(folder.file("plain"));
  const Outcome without = folder.run(cli({"emit", "c", "plain", "-o", "p", "--json"}));
  for (const char* key : {"flash_bytes", "ram_bytes", "instructions_per_row"}) {
    CAPTURE(key);
    CHECK(bounds.at("measured").at(key) <= bounds.at(key));
    CHECK(bounds.at("measured").at(key) > without.number(key));
  }
  CHECK_THAT(folder
                 .attempt(staged_program({"emit", "c", "staged", "-o", "m", "--instructions",
                                          without.json("instructions_per_row")}))
                 .errors,
             Contains("needs --instructions " + bounds.at("instructions_per_row").dump()));
}

TEST_CASE("new kinds of stage reach the Verilog", "[slow]") {
  const Staged folder;
  // The test bench drives both top levels.
  for (const host::Command& flags : {host::Command{}, host::Command{"--learner"}}) {
    folder.run(staged_program({"emit", "verilog", "staged", "-o", "."}) + flags);
    folder.run(
        {"iverilog", "-o", "tb", "-s", "classifier_tb", "classifier_tb.v", "-f", "classifier.f"});
    CHECK_THAT(folder.run({"vvp", "tb"}).output, Contains("PASS"));
  }
  folder.add({{"classifier.v",
               replaced(folder.read("classifier.v"), "SHIFT(1)) average ", "SHIFT(2)) average ")}});
  folder.add({{"classifier.v",
               replaced(folder.read("classifier.v"), "SHIFT(2)) average2", "SHIFT(1)) average2")}});
  folder.run(
      {"iverilog", "-o", "tb", "-s", "classifier_tb", "classifier_tb.v", "-f", "classifier.f"});
  CHECK_THAT(folder.attempt({"vvp", "tb"}).output, Contains("FAIL"));
}

TEST_CASE("new kinds of stage reach the firmware, which holds no others", "[slow]") {
  const Staged folder;
  // That sends samples as they come, and a lesson is a row.
  CHECK(folder.predicted({"--on", "mps2-an386"}) == folder.expected);
  folder.run(staged_program({"learn", "staged", "log.csv", "--on", "mps2-an386", "-o", "learnt"}));
  folder.run(staged_program({"build", "staged", "--board", "mps2-an386", "--learner", "-o", "."}));
  CHECK_THAT(folder.run({"arm-none-eabi-nm", "firmware.elf"}).output,
             Contains("step_average") && Contains("count_votes") && !Contains("add_words") &&
                 !Contains("step_window") && !Contains("step_decision"));
}

TEST_CASE("a model is an array of stages, each of which takes what the one before it gives") {
  const auto kinds_of = [](const Model& model) {
    std::string kinds;
    for (std::uint32_t i = 0, given = model.step_bytes(); i < model.stage_count(); ++i) {
      CHECK(std::exchange(given, model.stage(i).output_bytes) == model.stage(i).input_bytes);
      kinds += fmt::format("{} ", model.stage(i).name());
    }
    return kinds;
  };
  CHECK(kinds_of(*signal_model({.weight_bits = 2})) == "window front_end encoder wide_tables ");
  CHECK(kinds_of(*random_model(slides_to_test().at(0))) == "planes sliding_tables ");
  CHECK(kinds_of(*random_model({.head = RandomHead::probabilities})) ==
        "encoder plain_tables decision probabilities ");
}

TEST_CASE("one runner steps two streams, and answers as it does the rows of a SampleStream") {
  const std::vector framings = framings_to_test();
  const std::size_t which =
      GENERATE_COPY(range<std::size_t>(0, framings.size() + stacks_to_test().size()));
  const StoredModel model = which < framings.size()
                                ? signal_model(framings[which])
                                : layered_model(stacks_to_test()[which - framings.size()]);
  const Framing framing = framing_of(*model).value();
  HeapArena lasting(Runner::bytes_needed(*model));
  Bytes scratch(Runner::bytes_needed(*model));
  Arena passing(std::as_writable_bytes(std::span(scratch)));
  Runner runner = expect(Runner::create(*model, lasting, passing));
  Bytes state(model->state_bytes());
  Bytes other(model->state_bytes());
  Bytes row(model->row_bytes());
  SampleStream gathered(framing, row);
  Random random(1);
  std::size_t answers = 0;
  for (unsigned step = 0; step < 1500; ++step) {
    Bytes sample(model->step_bytes());
    for (std::uint8_t& byte : sample) byte = static_cast<std::uint8_t>(random.next());
    static_cast<void>(runner.step(other, Bytes(sample.size())));
    std::ranges::fill(scratch, 0xA5);
    const bool ends = random.below(100) == 0;
    const Result<Answer> answer = ends ? runner.finish(state) : runner.step(state, sample);
    const bool is_due = ends ? gathered.finish() : gathered.push(sample);
    REQUIRE(answer.status() == (is_due ? Status::ok : Status::not_yet));
    if (!is_due) continue;
    const Numbers scores = to_vector(answer->scores);
    REQUIRE(scores == to_vector(expect(runner.run(row)).scores));
    ++answers;
  }
  CHECK(answers > 2);
  CHECK(runner.step(state, row).status() == Status::size_mismatch);
  CHECK(runner.finish({}).status() == Status::size_mismatch);
}

TEST_CASE(
    "a learning runner takes the steps of the device's learner, in the memory that it asks for") {
  const StoredModel model = random_model({.head_starts = {0, 2, 1}});
  const LearningState& state = model->learning_state().value();
  HeapArena exact(Runner::bytes_needed(*model) + LearningRunner::bytes_needed(*model));
  LearningRunner runner =
      expect(LearningRunner::create(expect(Runner::create(*model, exact)), exact));
  HeapArena memory(LearningRunner::bytes_needed(*model));
  Numbers scores(model->class_count());
  DeviceLearner lenses(
      expect(CounterOptimiser::create(model->network(), state.format, state.counters, memory)),
      TableLens(scores), state.loss());

  const host::Rows rows = probing_rows(*model, 200);
  const Numbers labels = random_labels(*model, 200);
  Bytes bits(model->encoder().bit_count());
  for (std::size_t r = 0; r < labels.size(); ++r) {
    expect(model->encoder().encode(rows.view()[r], bits));
    const Answer answer = expect(runner.learn(rows.view()[r], labels[r]));
    REQUIRE(answer.class_index == lenses.step(InputBits(bits), labels[r]));
    REQUIRE(to_vector(answer.scores) == scores);
  }
  CHECK(to_vector(runner.learnt()[1]) == to_vector(lenses.optimiser().counters()));
  CHECK(runner.learn(rows.view()[0], 3).status() == Status::invalid_argument);
  CHECK(runner.run({}).status() == Status::size_mismatch);
  Arena none;
  CHECK(Runner::create(*model, none).status() == Status::out_of_memory);
}

}  // namespace
}  // namespace polycirc::test
