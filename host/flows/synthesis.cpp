#include "host/flows/synthesis.hpp"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "host/support/error.hpp"

namespace polycirc::host {
namespace {

struct CellKind {
  std::string_view prefix;
  Area area;
};

/// The first match counts. Carry logic, wide multiplexers and buffers take none of these.
constexpr std::array cell_kinds = {
    CellKind{"SB_LUT4", {.luts = 1}},
    CellKind{"SB_DFF", {.flip_flops = 1}},
    CellKind{"SB_RAM", {.block_rams = 1}},
    CellKind{"LUT", {.luts = 1}},
    CellKind{"CCU2C", {.luts = 2}},
    CellKind{"TRELLIS_FF", {.flip_flops = 1}},
    CellKind{"TRELLIS_DPR16X4", {.luts = 6}},
    CellKind{"DP16KD", {.block_rams = 1}},
    CellKind{"PDPW16KD", {.block_rams = 1}},
    CellKind{"INV", {.luts = 1}},
    CellKind{"SRL", {.luts = 1}},
    CellKind{"FD", {.flip_flops = 1}},
    CellKind{"RAMB18", {.block_rams = 1}},
    CellKind{"RAMB36", {.block_rams = 2}},
    CellKind{"RAM64X1S", {.luts = 1}},
    CellKind{"RAM64X1D", {.luts = 2}},
    CellKind{"RAM128X1S", {.luts = 2}},
    CellKind{"RAM", {.luts = 4}},
};

}  // namespace

Area count_cells(const std::string& statistics) {
  const auto cells = nlohmann::json::parse(statistics).at("design").at("num_cells_by_type");
  Area total;
  for (const auto& [type, count] : cells.items()) {
    for (const CellKind& kind : cell_kinds) {
      if (!type.starts_with(kind.prefix)) continue;
      total.luts += kind.area.luts * count.get<std::uint64_t>();
      total.flip_flops += kind.area.flip_flops * count.get<std::uint64_t>();
      total.block_rams += kind.area.block_rams * count.get<std::uint64_t>();
      break;
    }
  }
  return total;
}

Synthesis::Synthesis(const hw::Design& design, const Family& family, const std::string& top,
                     const Path& folder)
    : statistics_(folder / (top + ".stat")),
      yosys_({"yosys", "-q", "-p",
              fmt::format("read_verilog -defer {0}; {1} -top {2}; write_json {2}.json; "
                          "tee -q -o {2}.stat stat -json",
                          fmt::join(design.sources, " "), family.synthesis_command, top)},
             folder) {}

Area Synthesis::area() {
  yosys_.finish();
  return count_cells(read_file(statistics_));
}

}  // namespace polycirc::host
