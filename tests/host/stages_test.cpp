// The seam for stages, through a program that has the two more kinds in tests/stages.

#include <fmt/ranges.h>

#include "polycirc/stages/runner.hpp"
#include "tests/host/c_tools.hpp"
#include "tests/support/checks.hpp"

namespace polycirc::test {
namespace {

/// A folder with the file `staged`, which is `plain` with both of those stages, and rows for it.
struct Staged : Sandbox {
  static constexpr std::uint8_t quorum = 7;

  Staged() {
    add({{"staged", file_with(quorum)}});
    std::string csv = "x0,x1,x2,label\n";
    const host::Rows rows = probing_rows(*plain, 60);
    HeapArena arena(Runner::bytes_needed(*plain));
    Runner runner = expect(Runner::create(*plain, arena));
    std::size_t overruled = 0;
    for (std::size_t r = 0; r < rows.view().size(); ++r) {
      const Row row = rows.view()[r];
      const auto [best, scores] = expect(runner.run(row));
      const std::uint32_t answer = scores[best] < quorum ? 0 : best;
      overruled += answer == best ? 0 : 1;
      csv += fmt::format("{},{},{},c{}\n", 255 - row[0], 255 - row[1], 255 - row[2], r % 3);
      expected += fmt::format("c{}\t{}\n", answer, fmt::join(scores, "\t"));
    }
    REQUIRE(overruled > 0);
    add({{"rows.csv", csv}});
  }

  [[nodiscard]] std::string file_with(std::uint8_t votes) const {
    const Bytes row_bytes = {3, 0, 0, 0};
    const Bytes least = {votes, 0, 0, 0};
    const std::vector<ModelSection> added = {{"CMPL", row_bytes}, {"QUOR", least}};
    const ModelEdit edit{.learning_state = plain->learning_state(), .added = added};
    Bytes bytes(expect(model_bytes(*plain, edit)));
    // This program has neither kind, so it must refuse what it has written.
    REQUIRE(write_model(*plain, edit, bytes).status() == Status::newer_format);
    return std::string(host::text_of(bytes));
  }

  static host::Command program(const host::Command& arguments) {
    return host::Command{POLYCIRC_BINARY_DIR "/tests/stages/polycirc_with_more_stages"} + arguments;
  }

  StoredModel plain = random_model({.features = std::vector(3, FeatureType::u8)});
  std::string expected;
};

TEST_CASE("a new kind of stage runs on the host, is part of the id, or is refused by name") {
  const Staged folder;
  CHECK(folder.run(Staged::program({"predict", "staged", "rows.csv", "--scores"})).output ==
        folder.expected);

  folder.add({{"other", folder.file_with(Staged::quorum + 1)}});
  folder.run(Staged::program({"learn", "staged", "rows.csv", "-o", "learnt"}));
  const auto id_of = [&](const char* file) {
    return folder.run(Staged::program({"info", file, "--json"})).json("structure_id");
  };
  CHECK(folder.read("learnt") != folder.read("staged"));
  CHECK(id_of("learnt") == id_of("staged"));
  CHECK(id_of("other") != id_of("staged"));

  CHECK_THAT(folder.attempt(Staged::program({"emit", "blif", "staged", "-o", "."})).errors,
             Contains("'complement'"));
  CHECK_THAT(
      folder.attempt(Staged::program({"explain", "staged", "rows.csv", "--row", "1"})).errors,
      Contains("'complement'"));
  CHECK_THAT(folder.attempt(cli({"info", "staged"})).errors, Contains("newer polycirc"));
}

TEST_CASE("a new kind of stage reaches the C and the Verilog", "[slow]") {
  const Staged folder;
  folder.add({{"main.c", R"(#include <stdio.h>
#include "classifier.h"
int main(void) {
  static classifier_state_t state;
  uint8_t row[3];
  classifier_score_t s[3];
  FILE* const file = fopen("rows.csv", "r");
  classifier_init(&state);
  while (fscanf(file, "%*[^\n] %hhu,%hhu,%hhu", row, row + 1, row + 2) == 3) {
    const uint16_t answer = classifier_scores(row, s);
    if (answer != classifier_classify(row) || answer != classifier_predict(&state, row, 0)) return 1;
    printf("c%d\t%d\t%d\t%d\n", answer, s[0], s[1], s[2]);
  }
  return 0;
})"}});
  folder.run(Staged::program({"emit", "c", "staged", "--learner", "-o", "."}));
  folder.run(as_c + strict + host::Command{"main.c", "classifier.c", "-o", "check"});
  CHECK(folder.run({"./check"}).output == folder.expected);

  // The test bench drives both top levels.
  for (const host::Command& flags : {host::Command{}, host::Command{"--learner"}}) {
    folder.run(Staged::program({"emit", "verilog", "staged", "-o", "."}) + flags);
    folder.run(
        {"iverilog", "-o", "tb", "-s", "classifier_tb", "classifier_tb.v", "-f", "classifier.f"});
    CHECK_THAT(folder.run({"vvp", "tb"}).output, Contains("PASS"));
  }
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
