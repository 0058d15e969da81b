#include "deploy/connection.hpp"
#include "deploy/verilog.hpp"
#include "host/deploy/src/targets/core_targets.hpp"
#include "model/lockstep.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/targets.hpp"

namespace polycirc::test {
namespace {

TEST_CASE("Verilator's model agrees with the host on a row of 40,000 features", "[slow]") {
  check_agrees_with_host(*random_model({.features = std::vector(40'000, FeatureType::u8)}),
                         {.name = "verilator"}, 20);
}

TEST_CASE("the SystemC model agrees with the host through its TLM socket", "[slow]") {
  check_agrees_with_host(*random_model(), {.name = "systemc"}, 100);
}

TEST_CASE("a board's top level agrees with the host through its pins", "[slow]") {
  const std::string board = GENERATE("icebreaker", "arty-a7");
  check_agrees_with_host(board == "icebreaker" ? *many_class_model() : *random_model(),
                         {.name = board}, board == "icebreaker" ? 2 : 6);
}

TEST_CASE("an FPGA that learns speaks the serial protocol", "[slow]") {
  const StoredModel model = random_model({.fan_in = 4});
  const host::Board& board = host::board_named("ulx3s");
  const auto connection = host::Connection::simulated(
      board, host::generate_verilog(*model, {.learner = true}, board), {});
  check_speaks_protocol(*model, connection->channel(), connection->patience());
}

TEST_CASE("learning in simulation writes the host's file, and a trace", "[slow]") {
  const std::string target = GENERATE("verilator", "systemc", "ice40-hx8k");
  const Sandbox sandbox;
  const Outcome outcome =
      check_learns_the_hosts_file(sandbox, {"--on", target, "--trace", "a trace.vcd"});
  CHECK(outcome.number("clocks_per_row") > 12);
  CHECK_THAT(sandbox.read("a trace.vcd").substr(0, 100'000),
             Contains("$enddefinitions") && Contains("rival_q"));
}

TEST_CASE("a faulty core is caught, with the row, the clock and both answers", "[slow]") {
  const StoredModel model = random_model();
  hw::Design design = host::generate_verilog(*model, {});
  const auto fault = [&](const std::string& file, std::string_view from, std::string_view to) {
    design.files[file] = replaced(design.files[file], from, to);
    host::Lockstep lockstep(*model, false, "verilator",
                            host::open_core(*model, design, {.name = "verilator"}));
    lockstep.classify(probing_rows(*model, 100).view(), [](const auto&...) {});
    lockstep.require_agreement();
  };
  SECTION("a wrong count") {
    CHECK_THROWS_WITH(fault("classifier_votes.v", "v[0] | v[1]", "v[0]"),
                      Contains("The first is row ") && Contains(", at clock ") &&
                          Contains("verilator gave class ") && Contains("the host gave class "));
  }
  SECTION("a hang") {
    CHECK_THROWS_WITH(fault("classifier_flow.v", "arriving[STAGES];", "1'b0;"),
                      Contains("timed out, at clock"));
  }
}

}  // namespace
}  // namespace polycirc::test
