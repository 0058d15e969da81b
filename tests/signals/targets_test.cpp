// Samples through our firmware and through Verilog.

#include "tests/support/targets.hpp"
#include "deploy/board.hpp"
#include "deploy/firmware.hpp"
#include "deploy/verilog.hpp"
#include "host/deploy/src/targets/core_targets.hpp"
#include "model/lockstep.hpp"
#include "model/target.hpp"
#include "polycirc/signal/running_totals.hpp"
#include "stages/front_end.hpp"
#include "tests/firmware/simulated_board.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/layer_models.hpp"
#include "tests/support/signal_models.hpp"
#include "train/costs.hpp"

namespace polycirc::test {
namespace {

TEST_CASE("the firmware takes samples as they come, in exactly the RAM that it asks for") {
  const StoredModel model = signal_model({.frames = 3});
  const firmware::Workspace room(*model, true);
  SimulatedBoard board(host::device_model(*model, true)->bytes(), room.scratch_bytes,
                       room.lasting_bytes);
  check_speaks_protocol(*model, board, {});
  board.restart();
  host::DeviceClient device(board, {});
  CHECK(device.greeting().can(link::Greeting::streams));

  const host::Rows rows = probing_rows(*model, 1);
  const Row row = rows.view()[0];
  const auto push = [&](std::uint8_t position, Row samples) {
    Bytes fields = {position, 0, 0, 0};
    fields.insert(fields.end(), samples.begin(), samples.end());
    return device.exchange(link::Command::push, fields);
  };
  for (std::uint8_t i = 0; i < 39; ++i) {
    const auto reply = push(i, row.subspan(std::size_t{6} * i, 6));
    CHECK((reply.outcome == link::Outcome::ok && reply.fields.empty()));
  }
  CHECK(push(38, row.last(6)).outcome == link::Outcome::out_of_range);
  CHECK(push(39, row.last(5)).outcome == link::Outcome::wrong_length);
  CHECK(device.push(row.last(6), 39, false).value().scores ==
        host::open_host(*model, false)->run(rows.view(), {}).scores);

  device.load(random_model({.fan_in = 2})->bytes());
  CHECK_FALSE(device.greeting().can(link::Greeting::streams));
  CHECK(push(0, {}).outcome == link::Outcome::unknown_command);
}

TEST_CASE("a push whose reply is lost is not taken twice") {
  const StoredModel model = signal_model();
  SimulatedBoard board(model->bytes());
  host::DeviceClient device(board, {});
  const host::Rows rows = probing_rows(*model, 1);
  const Row row = rows.view()[0];
  REQUIRE(device.push(row, 0, false));
  bool lost = false;
  board.to_host = [&](Bytes& bytes) {
    if (!std::exchange(lost, true)) bytes.clear();
  };
  CHECK_FALSE(device.push(row.first(72), 40, false));
}

TEST_CASE("an emulated microcontroller streams samples through layers, and learns above them",
          "[slow]") {
  const bool windowed = GENERATE(true, false);
  check_agrees_with_host(*layered_model(stacks_to_test().at(windowed ? 1 : 0)),
                         {.name = windowed ? "hifive1" : "microbit", .design = {.learner = true}},
                         10);
}

TEST_CASE("an emulated microcontroller takes pictures through layers, and learns above them",
          "[slow]") {
  check_agrees_with_host(*layered_model(random_picture_stack(2)),
                         {.name = "microbit", .design = {.learner = true}}, 10);
}

TEST_CASE("an emulated microcontroller streams samples, and learns from them", "[slow]") {
  const bool windowed = GENERATE(true, false);
  SignalRecipe recipe = framings_to_test().at(windowed ? 0 : 3);
  recipe.frames = 3;
  check_agrees_with_host(*signal_model(recipe),
                         {.name = windowed ? "microbit" : "hifive1", .design = {.learner = true}},
                         10);
}

TEST_CASE("a front end's Verilog passes lint and its own test bench", "[slow]") {
  const SignalRecipe recipe = GENERATE(from_range(framings_to_test()));
  CAPTURE(recipe.framing.capacity);
  const Sandbox folder;
  folder.add(host::generate_verilog(*signal_model(recipe),
                                    {.learner = recipe.weight_bits == 0 && recipe.measures == 12})
                 .files);
  for (const char* top : {"classifier", "classifier_uart"})
    CHECK(
        folder.run({"verilator", "--lint-only", "-Wall", "--top-module", top, "-f", "classifier.f"})
            .errors.empty());
  folder.run(
      {"iverilog", "-o", "tb", "-s", "classifier_tb", "classifier_tb.v", "-f", "classifier.f"});
  CHECK_THAT(folder.run({"vvp", "tb"}).output, Catch::Matchers::StartsWith("PASS"));
}

TEST_CASE("Verilator takes a sample a clock, and a fault in a pool is seen", "[slow]") {
  const bool faulty = GENERATE(false, true);
  const StoredModel model = signal_model();
  hw::Design design = host::generate_verilog(*model, {});
  std::string& pool = design.files.at("classifier_pool.v");
  if (faulty) pool = replaced(pool, "!starts && above", "above");
  host::Lockstep lockstep(*model, false, "verilator",
                          host::open_core(*model, design, {.name = "verilator"}));
  const host::Rows rows = probing_rows(*model, 60);
  std::uint64_t shortest = UINT64_MAX;
  lockstep.classify(rows.view(), [&](std::size_t /*first_row*/, const host::Answers& answers) {
    // The bench stalls the second half.
    for (std::size_t r = 1; r < answers.clocks.size() / 2; ++r)
      shortest = std::min(shortest, answers.clocks[r] - answers.clocks[r - 1]);
  });
  CHECK((lockstep.mismatches() > 0) == faulty);
  CHECK(shortest == 12);
}

TEST_CASE("whole recordings of any length agree with the host in simulation", "[slow]") {
  const bool repeats = GENERATE(false, true);
  check_agrees_with_host(
      *signal_model(framings_to_test().at(repeats ? 4 : 3)),
      {.name = repeats ? "icebreaker" : "verilator", .design = {.learner = repeats}},
      repeats ? 8 : 40);
}

TEST_CASE("Verilog refuses an FFT, and too many measures or open windows, with the remedy") {
  CHECK_THROWS_WITH(host::generate_verilog(*signal_model({.measures = 1025}), {}),
                    Contains("--luts"));
  CHECK_THROWS_WITH(host::generate_verilog(*signal_model({.frames = 2}), {}),
                    Contains("--features filters"));
  CHECK_THROWS_WITH(host::generate_verilog(
                        *signal_model({.framing = {.capacity = 65, .hop = 1, .length = 65}}), {}),
                    Contains("--hop"));
}

TEST_CASE("the estimate of logic counts the totals that an odd length of recording needs") {
  const std::array measures = {Measure{.filter = {.width = 64, .step_bits = 6}, .count = 15}};
  const auto cells_at = [&](std::uint32_t length) {
    FrontEnd front_end;
    front_end.framing = {.capacity = length, .length = length};
    front_end.measures = measures;
    return host::cost_of(front_end).logic.on(host::Fabric::ice40).cells;
  };
  CHECK(cells_at(1001) > cells_at(1024) + std::uint64_t{63} * sum_bits(measures[0]));
}

TEST_CASE("a board with no room for the recordings gives advice that suits them") {
  host::Footprint footprint(*signal_model({.framing = {.capacity = 90, .length = 60}}), false);
  const host::Budget board = host::board_named("icebreaker").budget();
  CHECK_THROWS_WITH(host::refuse_board(board, footprint), Contains("into windows with --window"));
  footprint.before.framing.value().hop = 30;
  CHECK_THROWS_WITH(host::refuse_board(board, footprint), Contains("a shorter --window"));
}

TEST_CASE("filters trained for the iCEBreaker route on it, within their estimates", "[slow]") {
  const Sandbox sandbox;
  const Outcome trained = sandbox.run(
      cli({"train", project_file("examples/data/watch-train.csv"), "--window", "16", "--hop", "8",
           "--fit", "icebreaker", "--luts", "900", "--epochs", "2", "-o", "m", "--json"}));
  const Outcome built =
      sandbox.run(cli({"build", "m", "--board", "icebreaker", "-o", "out", "--json"}));
  CHECK(built.json("routed") == "true");
  CHECK(built.number("clocks_per_row") == 8);
  CHECK(built.number("luts") <= trained.number("luts"));
  CHECK(trained.number("luts") <= 900);
  const StoredModel model = StoredModel::load(sandbox.file("m"));
  const host::Cost cells =
      host::costs_on_board(host::Footprint(*model, false), host::board_named("icebreaker").budget())
          .at(0);
  CHECK(built.number("logic_cells") <= static_cast<double>(cells.needed));
}

}  // namespace
}  // namespace polycirc::test
