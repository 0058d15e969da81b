#include "generator.hpp"

#include "embedded/hw.hpp"
#include "polycirc/signal/front_end.hpp"
#include "text/description.hpp"

namespace polycirc::hw {

Generation::Generation(const Model& source, const DesignOptions& chosen)
    : model(source),
      network(source.network()),
      options(chosen),
      logic(network.slide().slides() ? Logic{}
            : chosen.learner         ? whole_logic(source)
                                     : folded_logic(source)),
      values(embedded::hw, "hw/templates/") {
  design.field_bits = network.score_bits() <= 16 ? 16 : 32;
  for (const Table& table : logic.tables) design.live_tables += table.pins.size() > 1 ? 1U : 0U;
  text::describe(model, options.name, logic.bits, values);
  values.flag("learner", options.learner)
      .set("ROW_BITS", 8 * model.row_bytes())
      .set("BITS", logic.bits.size())
      .set("TABLES", network.table_count())
      .set("FAN_IN", network.fan_in())
      .set("CLASS_BITS", network.class_bits())
      .set("SCORE_BITS", network.score_bits())
      .set("FIELD_BITS", design.field_bits)
      .set("RESULT_BITS", design.field_bits * (network.class_count() + 1))
      .set("RESULTS", model.result_count())
      .set("LABELS", model.label_count())
      .set("COUNTERS", options.learner ? model.counter_count() : 0);
}

text::Templates Generation::taking(const TopLevel& top) const {
  return values.with("IN_DATA", top.stream.data)
      .set("IN_VALID", top.stream.valid)
      .set("IN_READY", top.stream.ready)
      .set("LESSON", top.lesson);
}

text::Templates Generation::giving_results(TopLevel& top, const std::string& stage) const {
  text::Templates connected = taking(top);
  const std::string stem = stages_left == 0 ? "m_axis_t" : stage + '_';
  top.stream = {stem + "data", stem + "valid", stem + "ready"};
  connected.set("OUT_DATA", top.stream.data)
      .set("OUT_VALID", top.stream.valid)
      .set("OUT_READY", top.stream.ready);
  if (stages_left > 0) top.body += connected.fill("result_wires.v");
  return connected;
}

std::string Generation::stream_ports(std::uint64_t input_bits, bool has_last) const {
  return values.with("INPUT_BITS", input_bits).flag("last", has_last).fill("stream_ports.v");
}

std::string Generation::result_assignments() const {
  text::Lines out;
  const auto assign = [&](std::uint32_t field, unsigned width, const std::string& value) {
    const unsigned padding = design.field_bits - width;
    out.add("  assign m_axis_tdata[{}+:{}] = {};", field * design.field_bits, design.field_bits,
            padding == 0 ? value : fmt::format("{{{}'d0, {}}}", padding, value));
  };
  assign(0, network.class_bits(), "winner");
  const unsigned width = network.score_bits();
  for (std::uint32_t c = 0; c < network.class_count(); ++c) {
    assign(c + 1, width, fmt::format("scores[{}+:{}]", c * width, width));
  }
  return out.text();
}

std::uint32_t Generation::beat_bytes() const {
  if (const auto front_end = FrontEnd::of(model)) return front_end->framing.sample_bytes();
  if (const auto image = model.encoder().planes()) return image->pixel_bytes();
  return model.row_bytes();
}

void Generation::add_source(std::string_view suffix, std::string text) {
  design.sources.push_back(fmt::format("{}{}.v", options.name, suffix));
  design.files[design.sources.back()] = std::move(text);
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

std::string library_module(std::string_view name, std::string_view suffix) {
  constexpr std::string_view prefix = "polycirc";
  std::string text(embedded::hw.at(fmt::format("hw/rtl/{}{}.v", prefix, suffix)));
  for (std::size_t at = 0; (at = text.find("polycirc_", at)) != std::string::npos;
       at += name.size() + 1) {
    text.replace(at, prefix.size(), name);
  }
  return text;
}

void Generation::add_library_module(std::string_view suffix) {
  add_source(suffix, library_module(options.name, suffix));
}

}  // namespace polycirc::hw
