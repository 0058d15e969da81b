#include "stages/verilog_source.hpp"

#include "../tables/tables.hpp"
#include "embedded/stages.hpp"
#include "stages/answers.hpp"
#include "stages/description.hpp"

namespace polycirc::hw {

Generation::Generation(const Model& source, const DesignOptions& chosen)
    : model(source),
      network(source.network()),
      options(chosen),
      logic(logic_of(source, chosen.learner)),
      values(host::values_for(source, chosen.name, logic.bits)
                 .in(embedded::stages, "host/stages/src/")),
      beat_bytes(source.step_bytes()) {
  design.field_bits = network.score_bits() <= 16 ? 16 : 32;
  for (const Table& table : logic.tables) design.live_tables += table.pins.size() > 1 ? 1U : 0U;
  values.flag("learner", options.learner)
      .set("ROW_BITS", 8 * model.row_bytes())
      .set("BITS", logic.bits.size())
      .set("CLASS_BITS", network.class_bits())
      .set("SCORE_BITS", network.score_bits())
      .set("FIELD_BITS", design.field_bits)
      .set("RESULT_BITS", design.field_bits * (network.class_count() + 1))
      .set("RESULTS", model.result_count())
      .set("COUNTERS", options.learner ? model.counter_count() : 0);
}

void Generation::add_stages() {
  stages_left = model.stage_count();
  const host::StageList all = host::stages_of(model);
  for (const host::StagePointer& each : all) {
    --stages_left;
    if (each->origin.stage.place == Place::encoding) {
      for (TopLevel* const top : {&row_top, &byte_top}) top->codes = top->stream;
    } else if (each->origin.stage.place == Place::tables) {
      for (const host::StagePointer& other : all) (stage = other.get())->tap_verilog(*this);
      for (TopLevel* const top : {&row_top, &byte_top}) top->bits = top->stream;
    }
    stage = each.get();
    stage->write_verilog(*this);
  }
  design.latency_clocks += intake_latency;
  design.clocks_per_row = std::max(design.clocks_per_row, intake_period);
}

text::Templates Generation::taking(const TopLevel& top) const {
  return scope()
      .set("IN_DATA", top.stream.data)
      .set("IN_VALID", top.stream.valid)
      .set("IN_READY", top.stream.ready)
      .set("IN_LAST", top.stream.last)
      .set("LESSON", top.lesson)
      .set("STATE_VALID", top.state_valid)
      .set("STATE_READ", top.state_read);
}

text::Templates Generation::giving_results(TopLevel& top, const std::string& wires) const {
  text::Templates connected = taking(top);
  const std::string stem = stages_left == 0 ? "m_axis_t" : wires + '_';
  top.stream = {stem + "data", stem + "valid", stem + "ready"};
  connected.set("OUT_DATA", top.stream.data)
      .set("OUT_VALID", top.stream.valid)
      .set("OUT_READY", top.stream.ready);
  if (stages_left > 0) top.body += connected.fill("../src/result_wires.v");
  return connected;
}

std::string Generation::stream_ports(std::uint64_t input_bits, bool has_last) const {
  return values.in(embedded::stages, "host/stages/src/")
      .set("INPUT_BITS", input_bits)
      .flag("last", has_last)
      .fill("stream_ports.v");
}

std::string Generation::result_assignments() const {
  text::Lines out;
  const auto assign = [&](std::uint32_t field, unsigned width, const std::string& value) {
    const unsigned padding = design.field_bits - width;
    out.add("  assign m_axis_tdata[{}+:{}] = {};", field * design.field_bits, design.field_bits,
            padding == 0 ? value : fmt::format("{{{}'d0, {}}}", padding, value));
  };
  if (options.learner && model.learning_state().value().rule != nullptr && host::declines(model)) {
    assign(0, network.class_bits() + 1,
           fmt::format("declined ? {}'d{} : {{1'b0, winner}}", network.class_bits() + 1,
                       network.class_count()));
  } else {
    assign(0, network.class_bits(), "winner");
  }
  const unsigned width = network.score_bits();
  for (std::uint32_t c = 0; c < network.class_count(); ++c) {
    assign(c + 1, width, fmt::format("scores[{}+:{}]", c * width, width));
  }
  return out.text();
}

void Generation::take_samples() {
  if (std::exchange(design.beat, Beat::sample) == Beat::sample) return;
  const Framing framing = framing_of(model).value();
  values.set("SAMPLE_BITS", 8 * framing.sample_bytes())
      .set("SAMPLE_COUNT_BITS", bits_for(framing.capacity))
      .set("BYTE_CLOCKS", framing.row_bytes() + framing.capacity);
  intake_period = framing.hop;
  byte_top = {.stream = {"sample", "sample_valid", "sample_ready", "sample_last"},
              .lesson = "lesson_q",
              .body = values.fill("samples_instance.v")};
  add_library_module("_byte_samples");
}

void Generation::add_source(std::string_view suffix, const std::string& text) {
  const std::string file = fmt::format("{}{}.v", options.name, suffix);
  if (design.files.try_emplace(file, text).second) design.sources.push_back(file);
}

void Generation::count_apart(std::string name, std::string_view module_suffix) {
  design.stages.push_back({std::move(name), options.name + std::string(module_suffix)});
}

void Generation::add_module(std::string_view suffix, std::string_view comment,
                            std::string_view ports, const text::Lines& body) {
  add_source(
      suffix,
      fmt::format(
          "{}\n`default_nettype none\n"
          "/* verilator lint_off TIMESCALEMOD */  // it has no delays, so any timescale will do\n"
          "\nmodule {}{} (\n{});\n{}endmodule\n\n"
          "`default_nettype wire\n",
          comment, options.name, suffix, ports, body.text()));
}

void Generation::add_library_module(std::string_view suffix) {
  add_source(suffix, embedded::stages.module(options.name, suffix));
}

}  // namespace polycirc::hw
