// The emitted folder, through the tools that its users have.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>

#include "deploy/verilog.hpp"
#include "polycirc/circuit/compose.hpp"
#include "polycirc/models/table_circuits.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

using host::Command;

struct Folder : Sandbox {
  Folder(const ModelRecipe& recipe, const hw::DesignOptions& options)
      : model(random_model(recipe)), design(host::generate_verilog(*model, options)) {
    add(design.files);
  }

  [[nodiscard]] Outcome test_bench(const Command& sources = {"-f", "classifier.f"}) const {
    run(Command{"iverilog", "-o", "tb", "-s", "classifier_tb", "classifier_tb.v"} + sources);
    return attempt({"vvp", "tb"});
  }

  void check_sound() const {
    for (const char* top : {"classifier", "classifier_dma", "classifier_axil", "classifier_uart"}) {
      CHECK(run({"verilator", "--lint-only", "-Wall", "--top-module", top, "-f", "classifier.f"})
                .errors.empty());
    }
    const Outcome outcome = test_bench();
    CHECK_THAT(outcome.output, Catch::Matchers::StartsWith("PASS"));
    CHECK(outcome.status == 0);
  }

  void plant(const std::string& name, std::string_view from, std::string_view to) const {
    add({{name, replaced(read(name), from, to)}});
  }

  [[nodiscard]] std::string read_verilog() const {
    return fmt::format("read_verilog -defer {}", fmt::join(design.sources, " "));
  }

  StoredModel model;
  hw::Design design;
};

TEST_CASE("fixed designs of awkward shapes pass lint and their own test bench", "[slow]") {
  const ModelRecipe recipe = GENERATE(values<ModelRecipe>({
      {.features = {FeatureType::i8}, .bits = 1, .class_sizes = {1, 1}, .fan_in = 2},
      {.bits = 7, .class_sizes = {2, 3, 1}, .fan_in = 3},
      {.features = {FeatureType::u8, FeatureType::i16},
       .class_sizes = {4, 4, 4, 4, 4},
       .fan_in = 4},
      {.bits = 65, .class_sizes = {5, 37, 16}, .fan_in = 5},
      {.class_sizes = {255, 256, 257, 257}, .fan_in = 2, .unanimous = true},
      {.features = std::vector(16, FeatureType::u8),
       .class_sizes = Numbers(17, 6),
       .names = awkward_names},
      {.features = std::vector(257, FeatureType::u8), .class_sizes = Numbers(257, 1), .fan_in = 2},
      {.class_sizes = {9, 9, 9}, .fan_in = 4, .weight_bits = 1},
      {.class_sizes = {11, 11, 11}, .fan_in = 5, .weight_bits = 3},
      {.class_sizes = {1, 1}, .fan_in = 2, .weight_bits = 2},
      {.class_sizes = {6, 6}, .fan_in = 3, .weight_bits = 8, .counter_bits = 8, .unanimous = true},
  }));
  CAPTURE(recipe.class_sizes.size(), recipe.fan_in);
  Folder(recipe, {}).check_sound();
}

TEST_CASE("the core that learns refuses wide tables, with the reason") {
  CHECK_THROWS_WITH(Folder({.weight_bits = 1}, {.learner = true}),
                    Contains("a wide table feeds them all"));
}

TEST_CASE("every depth of pipeline passes", "[slow]") {
  const ModelRecipe recipe{.class_sizes = {20, 19, 18, 20, 20}, .fan_in = 3};
  REQUIRE(hw::generate(*random_model(recipe), {}).latency_clocks == 7);
  const unsigned depth = GENERATE(range(1U, 8U));
  CAPTURE(depth);
  Folder(recipe, {.pipeline = depth}).check_sound();
}

TEST_CASE("learners of awkward shapes pass lint and their own test bench", "[slow]") {
  const auto [recipe, lanes] = GENERATE(table<ModelRecipe, unsigned>({
      {{.features = {FeatureType::u8},
        .bits = 1,
        .class_sizes = {1, 1},
        .fan_in = 2,
        .counter_bits = 2},
       2},
      {{.class_sizes = {7, 1, 9}, .fan_in = 3, .counter_bits = 3, .margin = 1}, 4},
      {{.class_sizes = {7, 6, 7}, .fan_in = 2, .head_starts = {0, 9, 2}}, 2},
      {{.class_sizes = {3, 2, 3, 3}, .counter_bits = 8, .margin = 1000}, 16},
      {{.class_sizes = {255, 256, 257}, .fan_in = 2, .counter_bits = 5, .unanimous = true}, 32},
  }));
  CAPTURE(recipe.class_sizes, lanes);
  Folder(recipe, {.learner = true, .lanes = lanes}).check_sound();
}

TEST_CASE("every head passes lint and its own test bench, fixed and learning", "[slow]") {
  const ModelRecipe recipe = GENERATE(from_range(heads_to_test()));
  const bool learner = GENERATE(false, true);
  CAPTURE(recipe.class_sizes, learner);
  const Folder folder(recipe, {.learner = learner});
  folder.check_sound();
  if (!learner || recipe.head != RandomHead::number) return;
  folder.plant("classifier_number_rule.v", ">> SLOWNESS", "");
  CHECK_THAT(folder.test_bench().output, Contains("FAIL"));
}

TEST_CASE("only memories, and the top level that has no reset, rest on a first value") {
  const ModelRecipe recipe = GENERATE(from_range(heads_to_test()));
  const hw::Design design = host::generate_verilog(*random_model(recipe), {.learner = true});
  const std::regex first_value(R"(\n *(initial|reg [^;\n]*=))");
  for (const std::string& source : design.sources) {
    CAPTURE(source);
    CHECK(std::regex_search(design.files.at(source), first_value) ==
          (source == "classifier_bank.v" || source == "classifier_ranges.v" ||
           source == "classifier_uart.v"));
  }
}

TEST_CASE("an alarm's first reset loads its threshold, and a later one keeps what it learnt",
          "[slow]") {
  const Folder folder(heads_to_test().at(2), {.learner = true});
  if (GENERATE(false, true)) {
    folder.plant("classifier_rule_state.v", "SEAL, ~SEAL: ;", "");
  } else {
    folder.plant("classifier_rule_state.v", "{SEAL, FIRST_STATE}", "{SEAL, state_q}");
  }
  CHECK_THAT(folder.test_bench().output, Contains("FAIL"));
}

TEST_CASE("sliding tables pass lint and their own test bench", "[slow]") {
  const ModelRecipe recipe = GENERATE(from_range(slides_to_test()));
  CAPTURE(recipe.fan_in);
  const Folder folder(recipe, {});
  folder.check_sound();
  if (recipe.channels == 1) return;
  folder.plant("classifier_encoder.v", "|column_i && ", "");
  CHECK_THAT(folder.test_bench().output, Contains("FAIL"));
}

TEST_CASE("Verilog refuses what sliding tables cannot do, with the reason") {
  ModelRecipe recipe = slides_to_test().at(2);
  CHECK_THROWS_WITH(Folder(recipe, {.learner = true}), Contains("stores no frame"));
  CHECK_THROWS_WITH(Folder(recipe, {.pipeline = 2}), Contains("not for sliding tables"));
  recipe.features = {FeatureType::i32};
  CHECK_THROWS_WITH(Folder(recipe, {}), Contains("--slide 0"));
}

TEST_CASE("the test bench fails on a wrong vector, a missing file, a wrong core or a hung one",
          "[slow]") {
  const Folder folder({}, {});
  std::string expected = "expected";
  SECTION("one expected bit flipped") {
    std::string vectors = folder.read("classifier_vectors.hex");
    vectors[vectors.size() - 2] = '1';
    folder.add({{"classifier_vectors.hex", vectors}});
  }
  SECTION("the vectors missing") {
    std::filesystem::remove(folder.file("classifier_vectors.hex"));
    expected = "is missing";
  }
  SECTION("ties go to the higher class") {
    folder.plant("classifier_argmax.v", " > ", " >= ");
  }
  SECTION("thresholds are inclusive") {
    folder.plant("classifier_byte_encoder.v", "sign) > (", "sign) >= (");
    expected = "port 1";
  }
  SECTION("stalls are ignored") {
    folder.plant("classifier_flow.v", "!m_axis_tvalid || m_axis_tready", "1'b1");
    expected = "FAIL";
  }
  SECTION("a reset leaves rows in the pipeline") {
    folder.plant("classifier_flow.v", "if (!aresetn)", "if (!aresetn && $time < 20)");
  }
  SECTION("no result ever comes") {
    folder.plant("classifier_flow.v", "arriving[STAGES];", "1'b0;");
    expected = "timed out";
  }
  const Outcome outcome = folder.test_bench();
  CHECK(outcome.status != 0);
  CHECK_THAT(outcome.output, Contains(expected));
}

TEST_CASE("the netlist passes in Icarus too, on Yosys's own models of the cells", "[slow]") {
  const Folder folder({.bits = 12, .class_sizes = {7, 5, 6}, .fan_in = 5},
                      {.learner = GENERATE(false, true)});
  for (const char* top : {"classifier", "classifier_bytes"}) {
    folder.run({"yosys", "-q", "-p",
                fmt::format("{0}; synth_ice40 -top {1}; write_verilog {1}.net",
                            folder.read_verilog(), top)});
  }
  CHECK_THAT(folder.read("classifier.net"), Contains("SB_LUT4"));
  const host::Path cells = canonical(host::find_program("yosys").value()).parent_path() /
                           "../share/yosys/ice40/cells_sim.v";
  CHECK_THAT(folder
                 .test_bench({"-g2012", "-Dclassifier_NETLIST", "-DNO_ICE40_DEFAULT_ASSIGNMENTS",
                              "classifier.net", "classifier_bytes.net", cells})
                 .output,
             Catch::Matchers::StartsWith("PASS"));
}

TEST_CASE("a learner's head starts are compared", "[slow]") {
  const Folder folder({.head_starts = {0, 5, 0}}, {.learner = true});
  folder.plant("classifier_learner.v", "standing + wiring_head_start_i", "standing");
  CHECK_THAT(folder.test_bench().output, Contains("FAIL"));
}

TEST_CASE("a learner's memory files are found from another folder, or their absence is fatal",
          "[slow]") {
  const Folder folder({}, {.learner = true});
  const Sandbox elsewhere;
  elsewhere.add({{"classifier_vectors.hex", folder.read("classifier_vectors.hex")}});
  Command sources;
  for (const std::string& source : folder.design.sources) sources.push_back(folder.file(source));
  const auto simulate = [&](const Command& flags) {
    elsewhere.run(
        Command{"iverilog", "-o", "tb", "-s", "classifier_tb", folder.file("classifier_tb.v")} +
        flags + sources);
    return elsewhere.attempt({"vvp", "tb"});
  };
  const auto check_is_fatal = [&] {
    const Outcome outcome = simulate({});
    CHECK(outcome.status != 0);
    CHECK_THAT(outcome.output, Contains(".hex is missing, or is another model's") &&
                                   Contains("classifier_MEMORY_FOLDER"));
  };
  check_is_fatal();
  CHECK_THAT(
      simulate({fmt::format("-Dclassifier_MEMORY_FOLDER=\"{}\"", folder.path().string())}).output,
      Catch::Matchers::StartsWith("PASS"));

  const Command yosys = {
      "yosys", "-q", "-p",
      fmt::format("read_verilog {}; hierarchy -top classifier", fmt::join(sources, " "))};
  CHECK(elsewhere.run(yosys).errors.empty());
  std::filesystem::remove(folder.file("classifier_bank1.hex"));
  CHECK_THAT(elsewhere.attempt(yosys).errors, Contains("Can not open file"));

  elsewhere.add(host::generate_verilog(*random_model({.seed = 2}), {.learner = true}).files);
  check_is_fatal();
}

TEST_CASE("there is no warning beside a module that has a timescale, in either order", "[slow]") {
  const Folder folder({}, {.learner = GENERATE(false, true)});
  folder.add({{"timed.v", "`timescale 1ns / 1ps\nmodule timed;\nendmodule\n"}});
  for (const Command& files :
       {Command{"timed.v", "-f", "classifier.f"}, Command{"-f", "classifier.f", "timed.v"}}) {
    CHECK(folder
              .attempt(
                  Command{"verilator", "--lint-only", "-Wall", "--top-module", "classifier_uart"} +
                  files)
              .errors.empty());
  }
}

TEST_CASE("two designs' SystemC wrappers can be included in one program", "[slow]") {
  const Sandbox sandbox;
  for (const char* name : {"left", "right"}) {
    host::write_files(sandbox.path() / name,
                      host::generate_verilog(*random_model(), {.name = name}).files);
  }
  // GCC takes two files for one if they have the same contents and the same time.
  const host::Path first = sandbox.path() / "left/polycirc_tlm.hpp";
  last_write_time(first, last_write_time(first) - std::chrono::hours(1));
  sandbox.add({{"both.cpp",
                "#include \"left/left_axil.h\"\n#include \"left/polycirc_tlm.hpp\"\n#include "
                "\"right/polycirc_tlm.hpp\"\n#include \"right/right_axil.h\"\n"}});
  CHECK(sandbox.attempt({"g++", "-std=c++17", "-fsyntax-only", "both.cpp"}).errors.empty());
}

/// A module whose output `same` compares the core with its Z2 circuit, written gate for gate.
std::string miter(const Model& model, unsigned latency) {
  HeapArena arena(1 << 22);
  const TableNetwork& network = model.network();
  const Circuit<Z2> circuit =
      expect(compose(expect(lower(model.encoder(), arena)), expect(lower(network, arena)), arena));
  std::string text = fmt::format("module miter(input clock, input [{}:0] row, output same);\n",
                                 circuit.input_count() - 1);
  std::size_t wire = 0;
  for (; wire < circuit.input_count(); ++wire) text += fmt::format("wire w{0} = row[{0}];\n", wire);
  for (const Gate<Z2>& gate : circuit.gates()) {
    REQUIRE(gate.generator() != Generator::negate);
    text += gate.generator() == Generator::constant
                ? fmt::format("wire w{} = 1'b{};\n", wire++, gate.value())
                : fmt::format("wire w{} = w{} {} w{};\n", wire++, gate.left().index,
                              gate.generator() == Generator::add ? '^' : '&', gate.right().index);
  }
  text += fmt::format("reg [{}:0] expected0; wire [{}:0] result;\nalways @* begin expected0 = 0;\n",
                      16 * network.class_count() + 15, 16 * network.class_count() + 15);
  const std::size_t score_wires = std::size_t{network.class_count()} * network.score_bits();
  for (std::size_t i = 0; i < circuit.output_count(); ++i) {
    const std::size_t place = i < score_wires
                                  ? 16 * (1 + i / network.score_bits()) + i % network.score_bits()
                                  : i - score_wires;
    text += fmt::format("expected0[{}] = w{};\n", place, circuit.outputs()[i].index);
  }
  text += "end\n";
  for (unsigned stage = 1; stage <= latency; ++stage) {
    text += fmt::format(
        "reg [{0}:0] expected{1}; always @(posedge clock) expected{1} <= expected{2};\n",
        16 * network.class_count() + 15, stage, stage - 1);
  }
  return text + fmt::format(
                    "classifier core(.aclk(clock), .aresetn(1'b1), .s_axis_tdata(row), "
                    ".s_axis_tvalid(1'b1),\n"
                    "  .m_axis_tready(1'b1), .m_axis_tdata(result));\n"
                    "assign same = result == expected{};\nendmodule\n",
                    latency);
}

TEST_CASE("Yosys proves a core equal to its Z2 circuit for every row, and not a faulty one",
          "[slow]") {
  const Folder folder({.bits = 14, .fan_in = 4}, {});
  const unsigned latency = folder.design.latency_clocks;
  folder.add({{"miter.v", miter(*folder.model, latency)}});
  const Command prove = {
      "yosys", "-q", "-p",
      fmt::format(
          "{} miter.v; prep -flatten -top miter; sat -verify -seq {} -prove-skip {} -prove same 1",
          folder.read_verilog(), latency + 1, latency)};
  CHECK_NOTHROW(folder.run(prove));
  folder.plant("classifier_votes.v", "v[0] | v[1]", "v[0]");
  CHECK_THAT(folder.attempt(prove).errors, Contains("proof did fail"));
}

TEST_CASE("two register headers with awkward names compile together, as C and as C++", "[slow]") {
  const ModelRecipe recipe{.features = std::vector(16, FeatureType::u8),
                           .class_sizes = Numbers(16, 1),
                           .names = awkward_names};
  const Folder folder(recipe, {.name = "a"});
  folder.add(host::generate_verilog(*folder.model, {.name = "b", .learner = true}).files);
  folder.add({{"use.c",
               "#include \"a_axil.h\"\n#include \"b_axil.h\"\n#include \"a_axil.h\"\n"
               "int main(void) { return A_CLASS_A_B_AT_6 + B_AT_2X == 9u ? 0 : 1; }\n"}});
  for (const Command& compiler : {Command{"gcc", "-std=c99"}, Command{"g++", "-x", "c++"}}) {
    folder.run(compiler +
               Command{"-Wall", "-Wextra", "-Wconversion", "-Wpedantic", "-Werror", "use.c"});
    CHECK(folder.attempt({"./a.out"}).status == 0);
  }
}

}  // namespace
}  // namespace polycirc::test
