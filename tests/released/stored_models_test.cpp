// Model files of each release. Never regenerate them: add to them.

#include <map>
#include <nlohmann/json.hpp>

#include "tests/released/files.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

struct WithStoredModels : Sandbox {
  WithStoredModels() { copy_released("stored", *this); }

  [[nodiscard]] std::string scores(const std::string& model, const std::string& rows) const {
    return run(cli({"predict", model + ".pcirc", rows, "--scores"})).output;
  }

  void check_description(const std::string& model) const {
    const auto description =
        nlohmann::json::parse(run(cli({"info", model + ".pcirc", "--json"})).output).flatten();
    const auto released = nlohmann::json::parse(read(model + ".json")).flatten();
    for (const auto& field : released.items()) {
      CAPTURE(field.key());
      CHECK(description.at(field.key()).dump() == field.value().dump());
    }
  }

  void check_learning(const std::string& model, const std::string& rows) const {
    run(cli({"learn", model + ".pcirc", rows, "--epochs", "2", "--seed", "5", "-o", "now.pcirc"}));
    CHECK((read("now.pcirc") == read(model + "_learnt.pcirc")));
  }
};

TEST_CASE_METHOD(WithStoredModels,
                 "a model file of version 1 gives the answers that it always gave") {
  CHECK(scores("version1", "rows.csv") == read("version1.scores"));
}

TEST_CASE_METHOD(WithStoredModels, "a released model is described, answers and learns as it did") {
  const std::string model = GENERATE("bytes", "nibbles", "no_counters", "image");
  const std::string rows = model == "image" ? "image.csv" : "mixed.csv";
  CAPTURE(model);
  check_description(model);
  CHECK(scores(model, rows) == read(model + ".scores"));
  CHECK(scores(model + "_learnt", rows) == read(model + "_learnt.scores"));
  check_learning(model, rows);
}

TEST_CASE_METHOD(WithStoredModels,
                 "each released front end, kind of table and head answers and learns as it did") {
  const std::map<std::string, std::vector<std::string>> models_of = {
      {"pump.csv", {"wide", "even", "alarm", "number"}},
      {"image.csv", {"sliding", "keen"}},
      {"shake.csv", {"filters", "spectrum", "shaken"}},
      {"moves.ts", {"raw", "moves"}},
      {"bursts.npz", {"bursts"}},
      {"calls", {"speech", "bands"}},
      {"watch.csv", {"watch", "pupil"}}};
  for (const auto& [data, models] : models_of) {
    for (const std::string& model : models) {
      CAPTURE(model);
      check_description(model);
      host::Command predict = cli({"predict", model + ".pcirc", data, "--scores"});
      if (nlohmann::json::parse(read(model + ".json")).at("task") == "classify")
        predict.emplace_back("--probabilities");
      CHECK(run(predict).output == read(model + ".scores"));
      // That one lacks a class of its data.
      if (model != "watch") check_learning(model, data);
    }
  }
}

TEST_CASE_METHOD(WithStoredModels, "a released model skips its dropped columns in unnamed rows") {
  const std::string rows = read("mixed.csv");
  add({{"unnamed.csv", rows.substr(rows.find('\n') + 1)}});
  CHECK(scores("bytes", "unnamed.csv") == read("bytes.scores"));
}

TEST_CASE_METHOD(WithStoredModels, "a released model of images keeps its shape") {
  CHECK_THAT(run(cli({"info", "image.pcirc"})).output, Contains("4x3"));
}

}  // namespace
}  // namespace polycirc::test
