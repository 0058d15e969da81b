#include "hw/design.hpp"

#include <fmt/ranges.h>

#include <bit>

#include "embedded/hw.hpp"
#include "polycirc/link/protocol.hpp"
#include "stages/stored_model.hpp"
#include "support/error.hpp"
#include "testbench.hpp"

namespace polycirc::hw {
namespace {

void check(const Model& model, const DesignOptions& options) {
  using host::InputError;
  if (options.learner) host::require_learning_state(model);
  const std::string_view obstacle =
      host::Footprint(model, options.learner).obstacle(host::Language::verilog);
  if (!obstacle.empty()) throw InputError("{}", obstacle);
  if (options.pipeline && options.learner)
    throw InputError("--pipeline is not for a learner. Use --lanes.");
  if (!options.lanes) return;
  if (!options.learner) throw InputError("--lanes is for a learner. Use --pipeline.");
  if (*options.lanes < 2 || *options.lanes > max_lanes || !std::has_single_bit(*options.lanes))
    throw InputError("--lanes must be a power of two from 2 to {}.", max_lanes);
}

void add_module(Generation& g, std::string_view suffix) {
  g.add_source(suffix, embedded::hw.module(g.options.name, suffix));
}

void add_stream_tops(Generation& g) {
  const bool takes_samples = g.design.beat == Beat::sample;
  g.add_source(
      "", g.values.with("PORTS", g.stream_ports(std::uint64_t{8} * g.beat_bytes, takes_samples))
              .set("STAGES", g.row_top.body)
              .fill("row_top.v"));
  g.add_source(
      "_bytes",
      g.values.with("PORTS", g.stream_ports(8)).set("STAGES", g.byte_top.body).fill("byte_top.v"));
}

void add_tagged_top(Generation& g) {
  const std::optional<Framing> framing = framing_of(g.model);
  std::uint32_t first = g.model.row_bytes() / g.beat_bytes;
  std::uint32_t next = first;
  if (framing) {
    next = framing->hop;
    if (next == 0) first = 0;
  }
  // Enough that the ids never hold the core up while its results are being taken.
  const unsigned most_rows = g.design.latency_clocks / std::max(g.design.clocks_per_row, next) + 1;
  std::string ports = g.stream_ports(std::uint64_t{8} * g.beat_bytes, framing.has_value());
  ports.erase(ports.find_last_not_of('\n') + 1);
  add_module(g, "_ids");
  g.add_source("_tagged", g.values.with("PORTS", ports)
                              .set("FIRST", first)
                              .set("NEXT", next)
                              .set("PLACE_BITS", std::bit_width(most_rows))
                              .fill("tagged_top.v"));
}

/// The top levels that put a bus or a line in front of the byte-stream core.
void add_wrappers(Generation& g) {
  const std::uint32_t most_rows = g.design.latency_clocks / g.model.row_bytes() + 2;
  add_module(g, "_packets");
  g.add_source("_dma", g.values.with("PLACE_BITS", std::bit_width(most_rows)).fill("dma_top.v"));

  add_module(g, "_stopwatch");
  add_module(g, "_registers");
  g.add_source("_axil", g.values.with("RESET", "core_resetn").fill("axil_top.v"));

  if (g.network.highest_score() > link::max_score) return;
  g.values.flag("serial");
  for (const char* part : {"_serial", "_framer", "_link"}) add_module(g, part);
  g.design.quiet_clocks +=
      std::uint64_t{4} * g.model.row_bytes() + g.logic.bits.size() + g.design.latency_clocks;
  g.add_source("_uart_reset", g.values.with("RESET", "aresetn").fill("uart_reset_top.v"));
  add_module(g, "_uart");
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
                                       .set("TOP", name)
                                       .fill("fusesoc.core");
}

void add_documents(Generation& g) {
  g.values.set("LATENCY", g.design.latency_clocks).set("ROW_CLOCKS", g.design.clocks_per_row);
  if (const std::optional<Framing> framing = framing_of(g.model)) {
    const std::uint32_t hop = framing->hop;
    g.values.flag("stalls", g.design.clocks_per_row > hop).set("HOP", hop);
  }
  // Not README.md, since the folder may be the user's own project.
  g.design.files[g.options.name + ".md"] = g.values.fill("page.md");
  g.design.files[g.options.name + "_axil.h"] = g.values.fill("axil.h");
  g.design.files[g.options.name + ".f"] = fmt::format("{}\n", fmt::join(g.design.sources, "\n"));
}

}  // namespace

Design generate(const Model& model, const DesignOptions& options) {
  check(model, options);
  Generation generation(model, options);
  generation.add_stages();
  generation.values = generation.values.in(embedded::hw, "hw/templates/");
  add_stream_tops(generation);
  add_tagged_top(generation);
  add_wrappers(generation);
  add_testbench(generation);
  generation.design.files[options.name + "_layout.vh"] = generation.values.fill("layout.vh");
  add_fusesoc_core(generation);
  add_documents(generation);
  return std::move(generation.design);
}

}  // namespace polycirc::hw
