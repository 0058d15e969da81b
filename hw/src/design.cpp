#include "hw/design.hpp"

#include <fmt/ranges.h>

#include <bit>

#include "generator.hpp"
#include "polycirc/link/protocol.hpp"
#include "polycirc/signal/front_end.hpp"

namespace polycirc::hw {
namespace {

void add_stream_tops(Generation& g) {
  const bool takes_samples = FrontEnd::of(g.model).has_value();
  g.add_source(
      "", g.values.with("PORTS", g.stream_ports(std::uint64_t{8} * g.beat_bytes(), takes_samples))
              .set("STAGES", g.row_top.body)
              .fill("row_top.v"));
  g.add_source(
      "_bytes",
      g.values.with("PORTS", g.stream_ports(8)).set("STAGES", g.byte_top.body).fill("byte_top.v"));
}

void add_tagged_top(Generation& g) {
  const std::optional<FrontEnd> front_end = FrontEnd::of(g.model);
  std::uint32_t first = g.model.row_bytes() / g.beat_bytes();
  std::uint32_t next = first;
  if (front_end) {
    next = front_end->framing.hop;
    if (next == 0) first = 0;
  }
  // Enough that the ids never hold the core up while its results are being taken.
  const unsigned most_rows = g.design.latency_clocks / std::max(g.design.clocks_per_row, next) + 1;
  std::string ports = g.stream_ports(std::uint64_t{8} * g.beat_bytes(), front_end.has_value());
  ports.erase(ports.find_last_not_of('\n') + 1);
  g.add_library_module("_ids");
  g.add_source("_tagged", g.values.with("PORTS", ports)
                              .set("FIRST", first)
                              .set("NEXT", next)
                              .set("PLACE_BITS", std::bit_width(most_rows))
                              .fill("tagged_top.v"));
}

/// The top levels that put a bus or a line in front of the byte-stream core.
void add_wrappers(Generation& g) {
  const std::uint32_t most_rows = g.design.latency_clocks / g.model.row_bytes() + 2;
  g.add_library_module("_packets");
  g.add_source("_dma", g.values.with("PLACE_BITS", std::bit_width(most_rows)).fill("dma_top.v"));

  g.add_library_module("_stopwatch");
  g.add_library_module("_registers");
  g.add_source("_axil", g.values.with("RESET", "core_resetn").fill("axil_top.v"));

  if (g.network.highest_score() > link::max_score) return;
  g.values.flag("serial");
  for (const char* part : {"_serial", "_framer", "_link"}) g.add_library_module(part);
  g.design.quiet_clocks +=
      std::uint64_t{4} * g.model.row_bytes() + g.logic.bits.size() + g.design.latency_clocks;
  g.add_source("_uart_reset", g.values.with("RESET", "aresetn").fill("uart_reset_top.v"));
  g.add_library_module("_uart");
}

/// Before the files that no tool reads are added.
void add_fusesoc_core(Generation& g) {
  const std::string& name = g.options.name;
  text::Lines rtl;
  text::Lines testbench;
  for (const std::string& source : g.design.sources) rtl.add("      - {}", source);
  for (const auto& [file, text] : g.design.files) {
    text::Lines& set = file == name + "_tb.v" || file == name + "_vectors.hex" ? testbench : rtl;
    if (file.ends_with(".vh")) {
      set.add("      - {}: {{is_include_file: true}}", file);
    } else if (!file.ends_with(".v")) {
      set.add("      - {0}: {{file_type: user, copyto: {0}}}", file);
    } else if (&set == &testbench) {
      set.add("      - {}", file);
    }
  }
  g.design.files[name + ".core"] = g.values.with("RTL_FILES", rtl.text())
                                       .set("TESTBENCH_FILES", testbench.text())
                                       .fill("fusesoc.core");
}

void add_documents(Generation& g) {
  g.values.set("LATENCY", g.design.latency_clocks).set("ROW_CLOCKS", g.design.clocks_per_row);
  if (const std::optional<FrontEnd> front_end = FrontEnd::of(g.model)) {
    const std::uint32_t hop = front_end->framing.hop;
    g.values.flag("stalls", g.design.clocks_per_row > hop).set("HOP", hop);
  }
  // Not README.md, since the folder may be the user's own project.
  g.design.files[g.options.name + ".md"] = g.values.fill("page.md");
  g.design.files[g.options.name + "_axil.h"] = g.values.fill("axil.h");
  g.design.files[g.options.name + ".f"] = fmt::format("{}\n", fmt::join(g.design.sources, "\n"));
}

}  // namespace

Design generate(const Model& model, const DesignOptions& options) {
  Generation generation(model, options);
  add_stages(generation);
  Design& design = generation.design;
  design.latency_clocks += generation.front_end_latency;
  design.clocks_per_row = std::max(design.clocks_per_row, generation.front_end_period);
  add_stream_tops(generation);
  add_tagged_top(generation);
  add_wrappers(generation);
  add_testbench(generation);
  design.files[options.name + "_layout.vh"] = generation.values.fill("layout.vh");
  add_fusesoc_core(generation);
  add_documents(generation);
  return std::move(generation.design);
}

}  // namespace polycirc::hw
