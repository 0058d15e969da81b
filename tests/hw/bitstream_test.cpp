#include "host/flows/synthesis.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

using host::Command;

struct WithSmallModel : Sandbox {
  WithSmallModel() { random_model({.bits = 12, .fan_in = 4}).save(file("m")); }

  [[nodiscard]] static Command build(const std::string& board) {
    return cli({"build", "m", "--board", board, "-o", "it's out", "--json"});
  }
};

TEST_CASE("cells are counted as LUTs, flip-flops and block RAMs, with shift registers as LUTs") {
  const host::Area area = host::count_cells(R"({"design": {"num_cells_by_type":
      {"LUT6": 10, "LUT2": 3, "SRL16E": 2, "RAM64M": 1, "CARRY4": 9, "FDRE": 5, "RAMB36E1": 1}}})");
  CHECK(area.luts == 19);
  CHECK(area.flip_flops == 5);
  CHECK(area.block_rams == 2);
}

TEST_CASE_METHOD(WithSmallModel, "an iCE40 board gets a bitstream, and none if it misses timing",
                 "[slow]") {
  const Outcome built = run(build("icebreaker"));
  CHECK(built.json("artifact") == "\"it's out/classifier.bin\"");
  CHECK(read("it's out/classifier.bin").size() == 104'090);
  CHECK(built.number("luts_without_encoder") > 20);
  CHECK(built.number("luts") > built.number("luts_without_encoder"));
  CHECK(built.number("board_luts") > built.number("luts_without_encoder"));
  CHECK(built.number("flip_flops") > 20);
  CHECK(built.number("fmax_mhz") > 12);
  CHECK_THAT(built.json("flash_command"), Contains("iceprog"));

  const Outcome missed = attempt(build("icebreaker") + Command{"--mhz", "400"});
  CHECK(missed.status == 1);
  CHECK_THAT(missed.errors, Contains("timing is missed") && Contains("--pipeline"));
  CHECK_FALSE(has("it's out/classifier.bin"));
}

TEST_CASE_METHOD(WithSmallModel, "a learner's counters go into block RAM", "[slow]") {
  random_model({.bits = 12, .class_sizes = {16, 16}}).save(file("m"));
  const Outcome built = run(build("ice40-hx8k") + Command{"--learner"});
  CHECK(read("it's out/classifier.bin").size() == 135'100);
  CHECK(built.number("block_rams") == 2);
  CHECK(built.number("flip_flops") < 300);
}

TEST_CASE_METHOD(WithSmallModel, "the other FPGA boards get through Yosys, with their constraints",
                 "[slow]") {
  const auto [board, constraints] =
      GENERATE(table<std::string, std::string>({{"arty-a7", "pins.xdc"}, {"ulx3s", "pins.lpf"}}));
  const Outcome built = run(build(board));
  CHECK(built.number("luts") > 20);
  CHECK(built.has("fmax_mhz") == has("it's out/classifier.bit"));
  CHECK(has("it's out/vivado.tcl") == (board == "arty-a7"));
  for (const char* port : {"clock_i", "uart_rx_i", "uart_tx_o", "led_o"}) {
    CHECK_THAT(read("it's out/" + constraints), Contains(port));
  }
}

TEST_CASE_METHOD(WithSmallModel, "a design far too large is refused before synthesis") {
  random_model({.class_sizes = {4000, 4000}, .fan_in = 5}).save(file("m"));
  const auto [flags, need] = GENERATE(
      table<Command, std::string>({{Command{}, "LUTs"}, {Command{"--learner"}, "block RAMs"}}));
  const Outcome refused = attempt(build("icebreaker") + flags);
  CHECK(refused.status == 1);
  CHECK_THAT(refused.errors, Contains(need + ", and icebreaker has") &&
                                 Contains("fewer --tables") && !Contains("Synthesising"));
  CHECK_FALSE(has("it's out"));
}

}  // namespace
}  // namespace polycirc::test
