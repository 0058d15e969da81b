// What Yosys makes of the Verilog, on every family. `build` checks the other two top levels.

#include "deploy/synthesis.hpp"

#include <fmt/ranges.h>

#include <set>

#include "deploy/verilog.hpp"
#include "host/deploy/src/targets/core_targets.hpp"
#include "host/stages/tables/tables.hpp"
#include "model/lockstep.hpp"
#include "sim/session.hpp"
#include "stages/test_rows.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/signal_models.hpp"

namespace polycirc::test {
namespace {

using host::GateSimulator;

host::Synthesised synthesise(const hw::Design& design, const std::string& family,
                             const std::string& top) {
  const Sandbox sandbox;
  sandbox.add(design.files);
  return host::Synthesis(design, host::family_named(family), top, sandbox.path()).netlist();
}

/// The AXI4-Lite top level, driven as its C header drives it.
class BusGates : public host::Target {
 public:
  BusGates(const Model& model, host::Gates gates)
      : network_(model.network()), core_(std::move(gates), "aclk") {
    for (int clock = 0; clock < 2; ++clock) core_.tick();
    for (const char* pin : {"aresetn", "s_axi_bready", "s_axi_rready"})
      core_.set(core_.pin(pin), 1);
  }

  [[nodiscard]] std::size_t batch_rows() const override { return 16; }

  host::Answers run(host::RowSpan rows, std::span<const std::uint32_t> labels) override {
    host::Answers answers;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      write(0x20, labels.empty() ? 0 : sim::learn_bit | labels[row]);
      for (const std::uint8_t byte : rows[row]) write(0x1C, byte);
      await("done_o");
      answers.classes.push_back(read(0xFC));
      for (std::uint32_t c = 0; c < network_.class_count(); ++c)
        answers.scores.push_back(read(0x100 + 4 * c));
    }
    return answers;
  }

  std::vector<std::int8_t> counters() override {
    write(0x24, 0);
    std::vector<std::int8_t> values(network_.entry_count());
    for (std::int8_t& value : values) value = static_cast<std::int8_t>(read(0x28));
    return values;
  }

 private:
  void await(const std::string& pin) {
    for (int clocks = 0; core_.get(core_.pin(pin)) == 0; core_.tick()) {
      if (++clocks > 1000) FAIL(pin << " never rose");
    }
  }

  void offer(const std::string& channel, std::uint32_t address) {
    core_.set(core_.pin(channel + "addr"), address);
    core_.set(core_.pin(channel + "valid"), 1);
    await(channel + "ready");
    core_.tick();
    core_.set(core_.pin(channel + "valid"), 0);
  }

  void write(std::uint32_t address, std::uint32_t word) {
    core_.set(core_.pin("s_axi_wdata"), word);
    core_.set(core_.pin("s_axi_wvalid"), 1);
    offer("s_axi_aw", address);
    core_.set(core_.pin("s_axi_wvalid"), 0);
    await("s_axi_bvalid");
    core_.tick();
  }

  std::uint32_t read(std::uint32_t address) {
    offer("s_axi_ar", address);
    await("s_axi_rvalid");
    const std::uint64_t word = core_.get(core_.pin("s_axi_rdata"));
    core_.tick();
    return static_cast<std::uint32_t>(word);
  }

  const TableNetwork& network_;
  GateSimulator core_;
};

void check_top_levels(const std::string& family) {
  const StoredModel model =
      random_model({.bits = 24, .class_sizes = {5, 4, 3}, .fan_in = 4, .head_starts = {2, 0, 1}});
  const host::Synthesised bytes =
      synthesise(host::generate_verilog(*model, {}), family, "classifier_bytes");
  CHECK(host::check_against_host(*model, false, "bytes",
                                 host::open_stream_gates(*model, bytes.gates()), 200) >= 200);
  const host::Synthesised bus =
      synthesise(host::generate_verilog(*model, {.learner = true}), family, "classifier_axil");
  CHECK(host::check_against_host(*model, true, "bus",
                                 std::make_unique<BusGates>(*model, bus.gates()), 100) >= 100);
}

/// Each bit by itself, so that no table can hide a wrong one. The 8-bit features take every code.
void check_comparisons(const std::string& family) {
  const StoredModel model = random_model(
      {.features = {FeatureType::i8, FeatureType::i8, FeatureType::u8, FeatureType::i16,
                    FeatureType::u16, FeatureType::i32, FeatureType::u32},
       .bits = 150,
       .class_sizes = {40, 40}});
  const hw::Logic logic = hw::logic_of(*model, /*learner=*/false);
  const host::Synthesised encoder =
      synthesise(host::generate_verilog(*model, {}), family, "classifier_encoder");
  host::Gates gates = encoder.gates();
  gates.pins["none"] = {};
  GateSimulator simulator(std::move(gates), "none");
  host::Rows rows = probing_rows(*model, 2048);
  std::size_t wrong = 0;
  for (std::size_t r = 0; r < rows.view().size(); ++r) {
    std::fill_n(&rows.bytes[r * rows.row_bytes], 3, static_cast<std::uint8_t>(r));
    simulator.set(simulator.pin("row_i"), rows.view()[r]);
    for (std::size_t i = 0; i < logic.bits.size(); ++i) {
      if ((simulator.get({&simulator.pin("bits_o").at(i), 1}) != 0) !=
          logic.bits[i](rows.view()[r]))
        ++wrong;
    }
  }
  CHECK(wrong == 0);
  CHECK(encoder.area().luts < 5 * logic.bits.size());
}

/// Memories of the shapes that make Yosys use each mode of a family's RAMs, against plain arrays.
void check_memories(const std::string& family) {
  struct Memory {
    unsigned address_bits;
    unsigned width;
    std::vector<std::uint64_t> words = {};
  };
  std::vector<Memory> memories = {{4, 4}, {6, 3}, {8, 16}, {9, 8}, {10, 4}, {11, 2}};
  if (family != "ice40")
    memories.insert(memories.end(), {{9, 36}, {10, 18}, {11, 9}, {12, 4}, {14, 1}, {12, 8}});
  if (family == "xc7") memories.push_back({16, 1});

  Random random(1);
  hw::Design design{.files = {}, .sources = {"m.v"}};
  std::string ports;
  std::string body;
  for (std::size_t m = 0; m < memories.size(); ++m) {
    auto& [address_bits, width, words] = memories[m];
    for (std::size_t i = 0; i < std::size_t{1} << address_bits; ++i)
      words.push_back(random.next() >> (64 - width));
    design.files[fmt::format("{}.hex", m)] = fmt::format("{:x}\n", fmt::join(words, "\n"));
    ports += fmt::format(", output reg [{}:0] q{}", width - 1, m);
    body += fmt::format(
        "(* no_rw_check *) reg [{1}:0] m{0}[0:{3}]; initial $readmemh(\"{0}.hex\", m{0});\n"
        "always @(posedge clock) begin q{0} <= m{0}[from[{2}:0]]; if (write) m{0}[to[{2}:0]] <= "
        "data; end\n",
        m, width - 1, address_bits - 1, words.size() - 1);
  }
  design.files["m.v"] = fmt::format(
      "module m(input clock, write, input [15:0] from, to, input [35:0] data{});\n{}endmodule\n",
      ports, body);
  const host::Synthesised netlist = synthesise(design, family, "m");
  CHECK(netlist.area().block_rams >= 4);

  GateSimulator simulator(netlist.gates(), "clock");
  std::size_t wrong = 0;
  for (std::uint64_t clock = 0, to = 0; clock < 2000; ++clock) {
    const std::uint64_t from = clock % 2 == 0 ? to : random.below(1U << 16);
    to = from ^ (random.below(1U << 16) | 1U);
    const std::uint64_t data = random.next();
    const std::uint64_t write = random.below(2);
    for (const auto& [pin, value] :
         {std::pair{"from", from}, {"to", to}, {"data", data}, {"write", write}})
      simulator.set(simulator.pin(pin), value);
    simulator.tick();
    for (std::size_t m = 0; m < memories.size(); ++m) {
      auto& [address_bits, width, words] = memories[m];
      if (simulator.get(simulator.pin(fmt::format("q{}", m))) != words[from % words.size()])
        ++wrong;
      if (write != 0) words[to % words.size()] = data % (std::uint64_t{1} << width);
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("on every family, the netlists of the byte core and the bus agree with the host",
          "[slow]") {
  check_top_levels(GENERATE("ice40", "ecp5", "xc7", "gowin"));
}

TEST_CASE("the netlist of an alarm that learns agrees with the host", "[slow]") {
  const StoredModel model = random_model(
      {.bits = 12, .class_sizes = {6}, .fan_in = 2, .counter_bits = 2, .head = RandomHead::alarm});
  const host::Synthesised netlist =
      synthesise(host::generate_verilog(*model, {.learner = true}), "ice40", "classifier_bytes");
  CHECK(host::check_against_host(*model, true, "bytes",
                                 host::open_stream_gates(*model, netlist.gates()), 100) >= 100);
}

TEST_CASE("a front end's registers wait through stalls in a Xilinx netlist", "[slow]") {
  const StoredModel model =
      signal_model({.framing = {.channels = 5, .capacity = 12, .hop = 2, .length = 12},
                    .measures = 4,
                    .most_taps = 2});
  const host::Synthesised netlist =
      synthesise(host::generate_verilog(*model, {}), "xc7", "classifier_bytes");
  host::Lockstep lockstep(*model, false, "bytes", host::open_stream_gates(*model, netlist.gates()));
  lockstep.classify(probing_rows(*model, 20).view(), [](const auto&...) {});
  CHECK_NOTHROW(lockstep.require_agreement());
}

TEST_CASE("the ranges' verdict is no Xilinx shift register, which would ignore a stall", "[slow]") {
  const StoredModel model = random_model({.bits = 12,
                                          .class_sizes = {40},
                                          .fan_in = 2,
                                          .head = RandomHead::alarm,
                                          .has_ranges = true});
  const hw::Design design = host::generate_verilog(*model, {});
  const Sandbox sandbox;
  sandbox.add(design.files);
  host::Synthesis synthesis(design, host::family_named("xc7"), "classifier", sandbox.path());
  REQUIRE(synthesis.netlist().area().luts > 0);
  CHECK(sandbox.read(synthesis.file_name()).find(R"("type": "SRL)") == std::string::npos);
}

TEST_CASE("on every family, the netlist makes every type's comparisons rightly and in few LUTs",
          "[slow]") {
  check_comparisons(GENERATE("ice40", "ecp5", "xc7", "gowin"));
}

TEST_CASE("on every family, the models of the RAMs behave as the memories that became them",
          "[slow]") {
  check_memories(GENERATE("ice40", "ecp5", "xc7", "gowin"));
}

TEST_CASE("a sweep meets every threshold from both sides") {
  const StoredModel model = random_model({.bits = 200});
  Random random(1);
  const host::Rows rows{hw::sweeping_rows(model->encoder(), random), model->row_bytes()};
  for (std::uint32_t i = 0; i < model->encoder().bit_count(); ++i) {
    const EncodedBit bit = model->encoder().bit(i);
    std::set<std::int64_t> codes;
    for (std::size_t r = 0; r < rows.view().size(); ++r)
      codes.insert(read_feature(rows.view()[r], bit.position, bit.type));
    REQUIRE((codes.contains(bit.threshold) &&
             codes.contains(std::min(bit.threshold + 1, highest(bit.type)))));
  }
}

/// A module "top" with the input `clock` on net 2, and these cells.
host::Synthesised netlist_with(const std::string& cells) {
  return {R"({"modules": {"top": {"ports": {"clock": {"bits": [2]}}, "cells": {)" + cells + "}}}}",
          "top"};
}

std::string cell(const std::string& type, const std::string& connections = {}) {
  return fmt::format(R"("{0}": {{"type": "{0}", "parameters": {{}}, "connections": {{{1}}}}})",
                     type, connections);
}

TEST_CASE("cells are counted as LUTs, flip-flops and block RAMs, with shift registers as LUTs") {
  std::vector<std::string> cells;
  for (const char* type :
       {"LUT6", "LUT2", "SRL16E", "RAM64M", "CARRY4", "FDRE", "RAMB36E1", "$scopeinfo"})
    cells.push_back(cell(type));
  const host::Area area = netlist_with(fmt::format("{}", fmt::join(cells, ","))).area();
  CHECK(area.luts == 7);
  CHECK(area.flip_flops == 1);
  CHECK(area.block_rams == 2);
}

TEST_CASE("a netlist that the simulator could misread is refused") {
  const auto [cells, message] = GENERATE(table<std::string, std::string>({
      {cell("SB_RGBA_DRV"), "no model of the cell SB_RGBA_DRV"},
      {cell("SB_DFFN", R"("C": [2])"), "falling edge"},
      {cell("SB_DFF", R"("C": [3])"), "does not clock"},
      {cell("SB_LUT4", R"("I0": [3], "O": [3])"), "combinational loop"},
  }));
  const host::Synthesised netlist = netlist_with(cells);
  CHECK_THROWS_WITH(GateSimulator(netlist.gates(), "clock"), Contains(message));
}

}  // namespace
}  // namespace polycirc::test
