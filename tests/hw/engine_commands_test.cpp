// The engine as its users meet it: train, build, --on, --sensor and a board on a serial port.

#include <nlohmann/json.hpp>

#include "tests/firmware/pseudo_terminal.hpp"
#include "tests/support/engine.hpp"
#include "tests/support/layer_models.hpp"
#include "tests/support/recordings.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

struct WithEngineModels : Sandbox {
  WithEngineModels() {
    layered_model(stacks_to_test().at(0)).save(file("whole"));
    signal_model({.frames = 3}).save(file("windows"));
  }

  /// With a cache of its own.
  [[nodiscard]] host::Command build_engine(const std::string& model,
                                           const host::Command& flags) const {
    return host::Command{"env", "POLYCIRC_CACHE=" + file("cache")} +
           cli({"build", model, "--json", "-o", model + " out"}) + flags;
  }
  [[nodiscard]] static host::Command train_watch(const host::Command& flags) {
    return cli({"train", project_file("examples/data/watch-train.csv"), "--window", "32", "--rows",
                "60", "--epochs", "2", "--json", "-o", "m"}) +
           flags;
  }
};

TEST_CASE_METHOD(WithEngineModels,
                 "a board's budget aims recordings at the engine, unless a core is asked for",
                 "[slow]") {
  const Outcome trained = run(train_watch({"--fit", "tang-nano-9k", "--clocks", "40000"}));
  CHECK(trained.number("clocks_per_second") <= 40'000);
  CHECK(trained.number("memory_bytes") <= 32'768);
  CHECK(run(cli({"emit", "verilog", "m", "-o", "rtl", "--json"})).has("model_image"));
  CHECK_FALSE(run(train_watch({"--fit", "icebreaker", "--tables", "8"})).has("engine"));
  CHECK_FALSE(run(cli({"emit", "verilog", "m", "-o", "core", "--json"})).has("model_image"));
  CHECK(run(cli({"emit", "verilog", "m", "--engine", "-o", "asked", "--json"})).has("model_image"));
}

TEST_CASE_METHOD(WithEngineModels, "what the engine cannot do is refused at once, with a remedy") {
  layered_model({{.window = 2, .hop = 2, .size_bits = 1},
                 {{2, 512, 4, 4, 1, 4, 4}, {512, 64, 4, 4, 1, 4, 4}},
                 {64, {}, 1, 1}})
      .save(file("large"));
  const std::string watch_test = project_file("examples/data/watch-test.csv");
  for (const auto& [command, message] : std::vector<std::pair<host::Command, std::string>>{
           {train_watch({"--clocks", "9000"}), "--clocks is for the engine"},
           {train_watch({"--fit", "icebreaker", "--features", "layers", "--clocks", "50"}),
            "Raise --clocks"},
           {train_watch({"--sensor", "pdm"}), "sound files of one channel"},
           {build_engine("large", {"--board", "tang-nano-9k"}), "Train with --fit tang-nano-9k"},
           {build_engine("whole", {"--board", "ice40-hx8k"}), "has no engine"},
           {build_engine("whole", {"--board", "pico", "--sensor", "i2s"}),
            "Use arty-a7, icebreaker"},
           {build_engine("whole", {"--board", "ulx3s", "--sensor", "spi"}), "i2s or pdm"},
           {build_engine("whole", {"--board", "ulx3s", "--engine", "--learner"}), "does not learn"},
           {cli({"emit", "c", "whole", "--engine", "-o", "c"}), "are for Verilog"},
           {cli({"eval", "windows", watch_test, "--engine"}), "--engine needs --on"},
           {cli({"predict", "windows", watch_test, "--on", "ulx3s", "--sensor", "i2s"}),
            "one channel of sound"}}) {
    const Outcome outcome = attempt(command);
    CAPTURE(command);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.errors, Contains(message));
  }
}

TEST_CASE_METHOD(WithEngineModels,
                 "a second model reuses the engine's build, and a damaged cache is not trusted",
                 "[slow]") {
  const host::Command arty = {"--board", "arty-a7", "--sensor", "i2s"};
  const Outcome first = run(build_engine("whole", arty));
  CHECK((first.json("reused") == "false" && first.number("netlist_numbers_checked") > 1000));
  CHECK(first.number("multipliers") == 3);
  CHECK_THAT(first.errors, Contains("the microphone stays off"));
  for (const nlohmann::json& part : nlohmann::json::parse(first.json("stages"))) {
    CAPTURE(part.dump());
    CHECK(part.at("luts").get<int>() + part.at("block_rams").get<int>() > 0);
  }
  const Outcome second = run(build_engine("windows", arty));
  CHECK((second.json("reused") == "true" && second.json("stages") == first.json("stages")));
  CHECK(read("whole out/top.json") == read("windows out/top.json"));
  CHECK(read("whole out/classifier_model.bin") != read("windows out/classifier_model.bin"));
  CHECK_THAT(second.json("model_flash_command"), Contains("'windows out/classifier_model.bin'"));

  const host::Path kept = std::filesystem::directory_iterator(file("cache"))->path();
  std::string damaged = host::read_file(kept);
  damaged[damaged.size() / 2] ^= 1;
  host::write_file(kept, damaged);
  CHECK_THAT(attempt(host::Command{"timeout", "1"} + build_engine("whole", arty)).errors,
             Contains("Synthesising"));
}

TEST_CASE_METHOD(WithEngineModels, "the engine routes for the ULX3S and the Tang Nano",
                 "[further]") {
  const auto [board, sensor] =
      GENERATE(table<std::string, std::string>({{"ulx3s", "pdm"}, {"tang-nano-9k", "i2s"}}));
  const Outcome built = run(build_engine("whole", {"--board", board, "--sensor", sensor}));
  CHECK(built.number("fmax_mhz") * 1e6 > built.number("clock_hz"));
  CHECK(built.number("netlist_numbers_checked") > 1000);
}

TEST_CASE_METHOD(WithEngineModels,
                 "a plugged-in engine takes a model and samples by its serial port", "[slow]") {
  SimulatedEngine board(host::board_recipe(host::board_named("icebreaker"), hw::Sensor::none));
  board.exchange({{engine::Tag::power}, {engine::Tag::status}});
  const PseudoTerminal terminal(board.simulator.channel(), std::chrono::milliseconds(5));
  const host::Command plugged = {"--on", "icebreaker", "--port", terminal.path(), "--json"};
  CHECK(run(cli({"device", "status", "--engine"}) + plugged).json("refused") == "true");
  CHECK(run(cli({"device", "load", "whole"}) + plugged).json("loaded") == "true");

  host::with_event_threshold(*random_detector(detectors_to_test().at(0)), 40)
      .save(file("detector"));
  std::string samples;
  for (Random random(1); samples.size() < 1200;)
    samples += packed_as({static_cast<std::int16_t>(random.next())});
  add({{"take.wav", wav_file(samples, 16, 1, 4000)}});
  for (const char* model : {"whole", "detector"})
    CHECK(run(cli({"predict", model, "take.wav"}) + plugged).number("mismatches") == 0);
}

}  // namespace
}  // namespace polycirc::test
