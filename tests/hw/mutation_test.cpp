// The test bench and the check of a netlist fail when any comparison is stuck.

#include <fmt/format.h>

#include <regex>

#include "deploy/verilog.hpp"
#include "emit/export.hpp"
#include "host/stages/tables/tables.hpp"
#include "model/target.hpp"
#include "polycirc/stages/runner.hpp"
#include "support/error.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

using host::Command;

const std::string watch = project_file("examples/data/watch-train.csv");

/// A model of rows, or one with a front end, in the file "m".
StoredModel trained_in(const Sandbox& sandbox, bool on_samples) {
  sandbox.run(cli({"train", "--tables", "12", "--fan-in", "4", "--epochs", "3", "-o", "m"}) +
              (on_samples ? Command{watch, "--window", "16", "--hop", "7", "--features", "filters",
                                    "--rows", "200"}
                          : Command{project_file("examples/data/iris.csv")}));
  return StoredModel::load(sandbox.file("m"));
}

TEST_CASE("the test bench fails if any comparison is tied off, through a front end too", "[slow]") {
  const Sandbox sandbox;
  const StoredModel model = trained_in(sandbox, GENERATE(false, true));
  const hw::Design design = host::generate_verilog(*model, {});
  const std::size_t comparisons = design.aimed.coverage.comparisons;
  REQUIRE(comparisons > 15);
  CHECK(design.aimed.coverage.reached == comparisons);

  // One simulator serves every mutant, which it is told of when it starts.
  sandbox.add(design.files);
  const std::string encoder = std::regex_replace(sandbox.read("classifier_encoder.v"),
                                                 std::regex(R"(bits_o\[(\d+)\] = (.*);)"),
                                                 "bits_o[$1] = stuck / 2 == $1 ? stuck[0] : ($2);");
  sandbox.add(
      {{"classifier_encoder.v",
        replaced(encoder, "\n);\n",
                 "\n);\ninteger stuck; initial if ($value$plusargs(\"stuck=%d\", stuck));\n")}});
  sandbox.run(
      {"iverilog", "-o", "tb", "-s", "classifier_tb", "classifier_tb.v", "-f", "classifier.f"});
  for (std::size_t stuck = 0; stuck <= 2 * comparisons; ++stuck) {
    CAPTURE(stuck);
    CHECK_THAT(
        sandbox.attempt({"vvp", "tb", fmt::format("+stuck={}", stuck)}).output,
        Contains(stuck < 2 * comparisons ? "FAIL"
                                         : fmt::format("of the {} comparisons", comparisons)));
  }
}

/// Runs a model with one of its comparisons stuck, as a netlist with that fault would.
class StuckTarget : public host::Target {
 public:
  StuckTarget(const Model& model, const EncodedBit& stuck, std::uint8_t value)
      : model_(model),
        stuck_(stuck),
        value_(value),
        memory_(Runner::bytes_needed(model)),
        runner_(expect(Runner::create(model, memory_))) {}

  [[nodiscard]] std::size_t batch_rows() const override { return 64; }
  std::vector<std::int8_t> counters() override { return {}; }

  host::Answers run(host::RowSpan rows, std::span<const std::uint32_t> /*labels*/) override {
    host::Answers answers;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      expect(runner_.run(rows[row]));
      Bytes bits = to_vector(runner_.bits());
      for (std::uint32_t i = 0; i < bits.size(); ++i) {
        const EncodedBit bit = model_.encoder().bit(i);
        if (bit.position == stuck_.position && bit.threshold == stuck_.threshold) bits[i] = value_;
      }
      Numbers scores(model_.class_count());
      answers.classes.push_back(expect(model_.network().classify(bits, scores)));
      answers.scores.insert(answers.scores.end(), scores.begin(), scores.end());
    }
    return answers;
  }

 private:
  const Model& model_;
  EncodedBit stuck_;
  std::uint8_t value_;
  HeapArena memory_;
  Runner runner_;
};

TEST_CASE("the check of a netlist fails for just the stuck comparisons that it claims to show",
          "[slow]") {
  const Sandbox sandbox;
  const StoredModel model = trained_in(sandbox, GENERATE(false, true));
  const hw::AimedRows aimed = hw::aimed_rows(*model, /*learner=*/false);
  const auto is_caught = [&](const EncodedBit& bit, std::uint8_t value, std::size_t rows) {
    try {
      host::check_against_host(*model, false, "mutant",
                               std::make_unique<StuckTarget>(*model, bit, value), rows, aimed.rows);
    } catch (const host::Failure&) {
      return true;
    }
    return false;
  };
  const auto caught_with = [&](std::size_t rows) {
    return static_cast<std::size_t>(std::ranges::count_if(
        hw::logic_of(*model, /*learner=*/false).bits,
        [&](const EncodedBit& bit) { return is_caught(bit, 0, rows) && is_caught(bit, 1, rows); }));
  };
  CHECK(caught_with(0) == aimed.coverage.shown);
  // The tables can hide a comparison behind another of the same feature. No row shows those.
  CHECK(caught_with(5000) == aimed.coverage.shown);
  CHECK(2 * aimed.coverage.shown > aimed.coverage.comparisons);
  CHECK_FALSE(is_caught({.position = 999}, 0, 0));
}

TEST_CASE("a user's own recordings become vectors, whatever their lengths", "[slow]") {
  std::string recordings = "@problemName short\n@classLabel true a b\n@data\n";
  for (int n = 0; n < 20; ++n)
    recordings +=
        fmt::format("{},{},1,{}{}:{}\n", n, n % 2, n % 3, n % 4 == 0 ? "" : ",2,7", "ab"[n % 2]);
  const Sandbox sandbox;
  sandbox.add({{"short.ts", recordings}});
  sandbox.run(
      cli({"train", "short.ts", "--features", "raw", "--tables", "4", "--epochs", "2", "-o", "m"}));
  const auto lines_with = [&](const Command& flags) {
    sandbox.run(cli({"emit", "verilog", "m", "-o", "."}) + flags);
    return sandbox.read("classifier_vectors.hex");
  };
  const std::string without = lines_with({});
  const std::string with = lines_with({"--vectors", "short.ts", "--rows", "5"});
  const StoredModel model = StoredModel::load(sandbox.file("m"));
  // The last of those five is recording 16.
  const auto code = static_cast<unsigned>(code_of(model->feature(0), 16));
  const std::string start = fmt::format("  {:02x} {:02x} 00 00", code & 0xFFU, code >> 8);
  CHECK_THAT(with, Contains(start));
  CHECK_THAT(without, !Contains(start));
  sandbox.run(
      {"iverilog", "-o", "tb", "-s", "classifier_tb", "classifier_tb.v", "-f", "classifier.f"});
  CHECK_THAT(sandbox.run({"vvp", "tb"}).output, Contains("PASS"));
}

TEST_CASE("the page gives the speed at which a core takes samples, with probabilities too",
          "[slow]") {
  const Sandbox sandbox;
  trained_in(sandbox, /*on_samples=*/true);
  const bool stalls = GENERATE(false, true);
  sandbox.run(cli({"emit", "verilog", "m", "-o", "."}) +
              (stalls ? Command{"--probabilities"} : Command{}));
  sandbox.add({{"speed.v", R"(module speed;
  reg aclk = 0;
  integer clock = 0, taken = 0;
  wire ready;
  classifier core(.aclk(aclk), .aresetn(clock > 1), .s_axis_tdata(0), .s_axis_tlast(1'b0),
                  .s_axis_tvalid(1'b1), .s_axis_tready(ready), .m_axis_tready(1'b1));
  always #1 aclk = !aclk;
  always @(posedge aclk) begin
    clock <= clock + 1;
    if (clock >= 1000 && ready) taken <= taken + 1;
    if (clock == 7000) begin $display(taken); $finish; end
  end
endmodule)"}});
  sandbox.run({"iverilog", "-o", "speed", "-s", "speed", "speed.v", "-f", "classifier.f"});
  const double speed = std::stod(sandbox.run({"vvp", "speed"}).output) / 6000;
  const std::string page = sandbox.read("classifier.md");
  std::smatch stated;
  REQUIRE(std::regex_search(page, stated, std::regex(R"((\d+) samples in every (\d+) clocks)")) ==
          stalls);
  CHECK(
      speed ==
      Approx(stalls ? std::stod(stated[1]) / std::stod(stated[2]) : 1).epsilon(stalls ? 0.05 : 0));
}

}  // namespace
}  // namespace polycirc::test
