#include "deploy/cell.hpp"

#include <array>
#include <bit>

#include "block_rams.hpp"
#include "hard_blocks.hpp"
#include "support/error.hpp"

namespace polycirc::host {
namespace {

/// A flip-flop whose reset, to `reset_value`, overrides its enable.
void add_flip_flop(Cell& cell, Net data, Net enable, Net reset, Net reset_value,
                   std::uint8_t first_value) {
  cell.drive(cell.in("Q"), cell.flip_flop(cell.choose(reset, data, reset_value),
                                          cell.either(enable, reset), first_value));
}

// ---- iCE40 ----

void add_ice40_lut(Cell& cell) {
  cell.drive(cell.in("O"), cell.lut(cell.bits("LUT_INIT", 16), cell.bus("I", 4)));
}

void add_ice40_carry(Cell& cell) {
  cell.drive(cell.in("CO"),
             cell.choose(cell.differ(cell.in("I0"), cell.in("I1")), cell.in("I0"), cell.in("CI")));
}

void add_ice40_flip_flop(Cell& cell) {
  std::string_view rest = cell.type();
  rest.remove_prefix(std::size("SB_DFF") - 1);
  if (rest.starts_with('E')) rest.remove_prefix(1);
  if (!rest.empty() && rest != "SR" && rest != "SS")
    cell.refuse("a falling edge or an asynchronous reset");
  cell.clocked_by("C");
  const Net enable = cell.in("E", 0, Gates::high);
  add_flip_flop(cell, cell.in("D"), enable, cell.both(enable, cell.in("R", 0, cell.in("S"))),
                rest == "SS" ? Gates::high : Gates::low, 0);
}

// ---- ECP5 ----

/// ECP5, Xilinx and Gowin all call theirs LUT4, but name its pins differently.
void add_lut(Cell& cell) {
  const auto inputs = static_cast<std::size_t>(cell.type().at(3) - '0');
  const bool is_ecp5 = cell.in("Z") != Gates::low;
  cell.drive(cell.in("O", 0, cell.in("F", 0, cell.in("Z"))),
             cell.lut(cell.bits("INIT", std::size_t{1} << inputs),
                      is_ecp5 ? Nets{cell.in("A"), cell.in("B"), cell.in("C"), cell.in("D")}
                              : cell.bus("I", inputs)));
}

/// Two LUTs. Each says whether to pass the carry on, and its first four entries make a new one.
void add_ecp5_carry(Cell& cell) {
  Net carry = cell.in("CIN");
  for (const std::string half : {"0", "1"}) {
    const BitValues table = cell.bits("INIT" + half, 16);
    const Nets inputs = {cell.in("A" + half), cell.in("B" + half), cell.in("C" + half),
                         cell.in("D" + half)};
    const bool isolated = cell.text("INJECT1_" + half) != "NO";
    const Net passes = cell.lut(table, inputs);
    cell.drive(cell.in("S" + half), isolated ? passes : cell.differ(passes, carry));
    carry =
        cell.choose(passes, isolated ? Gates::low : cell.lut(table, {inputs[0], inputs[1]}), carry);
  }
  cell.drive(cell.in("COUT"), carry);
}

void add_ecp5_flip_flop(Cell& cell) {
  cell.require("CLKMUX", "CLK");
  cell.require("SRMODE", "LSR_OVER_CE");
  cell.require("LSRMODE", "LSR");
  cell.clocked_by("CLK");
  const auto control = [&](const std::string& pin, Net unused) {
    const std::string source = cell.text(pin + "MUX");
    const Net net = cell.in(pin, 0, unused);
    return source == "INV" ? cell.inverse(net)
           : source == "1" ? Gates::high
           : source == "0" ? Gates::low
                           : net;
  };
  const std::uint8_t sets = cell.text("REGSET") == "SET" ? 1 : 0;
  add_flip_flop(cell, cell.in("DI"), control("CE", Gates::high), control("LSR", Gates::low), sets,
                sets);
}

void add_ecp5_lut_ram(Cell& cell) {
  cell.require("WCKMUX", "WCK");
  cell.require("WREMUX", "WRE");
  cell.clocked_by("WCK");
  const std::size_t memory = cell.gates.add_memory(cell.bits("INITVAL", 64));
  for (Net bit = 0; bit < 4; ++bit) {
    const auto address = [&](const std::string& port) {
      Nets nets = cell.bus(port, 4);
      nets.insert(nets.begin(), {bit % 2, bit / 2});
      return nets;
    };
    cell.gates.writes.push_back({memory, address("WAD"), cell.in("DI", bit), cell.in("WRE")});
    cell.drive(cell.in("DO", bit), cell.read(memory, address("RAD")));
  }
}

// ---- Xilinx 7 ----

void add_buffer(Cell& cell) {
  cell.drive(cell.in("O"), cell.type() == "INV" ? cell.inverse(cell.in("I")) : cell.in("I"));
}

void add_xilinx_multiplexer(Cell& cell) {
  cell.drive(cell.in("O"), cell.choose(cell.in("S"), cell.in("I0"), cell.in("I1")));
}

void add_xilinx_carry(Cell& cell) {
  Net carry = cell.either(cell.in("CI"), cell.in("CYINIT"));
  for (std::size_t i = 0; i < 4; ++i) {
    cell.drive(cell.in("O", i), cell.differ(cell.in("S", i), carry));
    carry = cell.choose(cell.in("S", i), cell.in("DI", i), carry);
    cell.drive(cell.in("CO", i), carry);
  }
}

void add_xilinx_flip_flop(Cell& cell) {
  if (cell.type() != "FDRE" && cell.type() != "FDSE") cell.refuse("a falling edge");
  cell.clocked_by("C");
  add_flip_flop(cell, cell.in("D"), cell.in("CE"), cell.in("R", 0, cell.in("S")),
                cell.type() == "FDSE" ? Gates::high : Gates::low, cell.bits("INIT", 1)[0]);
}

void add_xilinx_shift_register(Cell& cell) {
  cell.require("IS_CLK_INVERTED", "0");
  cell.clocked_by("CLK");
  const std::size_t address_bits = cell.type() == "SRL16E" ? 4 : 5;
  Nets taps;
  for (const std::uint8_t first_value : cell.bits("INIT", std::size_t{1} << address_bits)) {
    taps.push_back(
        cell.flip_flop(taps.empty() ? cell.in("D") : taps.back(), cell.in("CE"), first_value));
  }
  cell.drive(cell.in("Q31"), taps.back());
  for (const Net select : cell.bus("A", address_bits)) {
    for (std::size_t i = 0; i < taps.size() / 2; ++i)
      taps[i] = cell.choose(select, taps[2 * i], taps[2 * i + 1]);
    taps.resize(taps.size() / 2);
  }
  cell.drive(cell.in("Q"), taps[0]);
}

/// RAM32X1S to RAM256X1S, and those with a second port to read.
void add_xilinx_lut_ram(Cell& cell) {
  cell.require("IS_WCLK_INVERTED", "0");
  cell.clocked_by("WCLK");
  const std::size_t size = std::stoul(cell.type().substr(3));
  const auto address_bits = static_cast<std::size_t>(std::countr_zero(size));
  const std::size_t memory = cell.gates.add_memory(cell.bits("INIT", size));
  cell.gates.writes.push_back({memory, cell.bus("A", address_bits), cell.in("D"), cell.in("WE")});
  cell.drive(cell.in("O", 0, cell.in("SPO")), cell.read(memory, cell.bus("A", address_bits)));
  cell.drive(cell.in("DPO"), cell.read(memory, cell.bus("DPRA", address_bits)));
}

/// RAM32M and RAM64M: four LUTs, each with its own address to read, and all written at the last
/// one's.
void add_xilinx_quad_ram(Cell& cell) {
  cell.require("IS_WCLK_INVERTED", "0");
  cell.clocked_by("WCLK");
  const Net width = cell.type() == "RAM32M" ? 2 : 1;
  for (const std::string lut : {"A", "B", "C", "D"}) {
    const std::size_t memory = cell.gates.add_memory(cell.bits("INIT_" + lut, 64));
    for (Net bit = 0; bit < width; ++bit) {
      const auto address = [&](const std::string& port) {
        Nets nets = cell.bus(port, 7 - width);
        if (width == 2) nets.insert(nets.begin(), bit);
        return nets;
      };
      cell.gates.writes.push_back(
          {memory, address("ADDRD"), cell.in("DI" + lut, bit), cell.in("WE")});
      cell.drive(cell.in("DO" + lut, bit), cell.read(memory, address("ADDR" + lut)));
    }
  }
}

// ---- Gowin ----

/// It adds if I3 is high, and otherwise subtracts.
void add_gowin_adder(Cell& cell) {
  constexpr std::size_t adds_or_subtracts = 2;
  if (cell.number("ALU_MODE") != adds_or_subtracts) cell.refuse("another ALU_MODE");
  const Net passes =
      cell.lut({1, 0, 0, 1, 0, 1, 1, 0}, {cell.in("I0"), cell.in("I1"), cell.in("I3")});
  cell.drive(cell.in("SUM"), cell.differ(passes, cell.in("CIN")));
  cell.drive(cell.in("COUT"), cell.choose(passes, cell.in("I0"), cell.in("CIN")));
}

void add_gowin_flip_flop(Cell& cell) {
  if (cell.type().find_first_not_of("RSE", 3) != std::string::npos)
    cell.refuse("a falling edge or an asynchronous reset");
  cell.clocked_by("CLK");
  const std::uint8_t sets = cell.type().starts_with("DFFS") ? 1 : 0;
  add_flip_flop(cell, cell.in("D"), cell.in("CE", 0, Gates::high),
                cell.in("RESET", 0, cell.in("SET")), sets, sets);
}

void add_gowin_lut_ram(Cell& cell) {
  cell.clocked_by("CLK");
  for (std::size_t bit = 0; bit < static_cast<std::size_t>(cell.type().back() - '0'); ++bit) {
    const std::size_t memory = cell.gates.add_memory(cell.bits("INIT_" + std::to_string(bit), 16));
    cell.gates.writes.push_back({memory, cell.bus("WAD", 4), cell.in("DI", bit), cell.in("WRE")});
    cell.drive(cell.in("DO", bit), cell.read(memory, cell.bus("RAD", 4)));
  }
}

constexpr std::array cell_kinds = {
    // From Yosys 0.49, this marks where a module was before flattening.
    CellKind{"$scopeinfo", {}, [](Cell&) {}},

    CellKind{"SB_LUT4", {.luts = 1}, add_ice40_lut},
    CellKind{"SB_CARRY", {}, add_ice40_carry},
    CellKind{"SB_DFF", {.flip_flops = 1}, add_ice40_flip_flop},
    CellKind{"SB_RAM40_4K", {.block_rams = 1}, add_ice40_block_ram},
    CellKind{"SB_SPRAM256KA", {}, add_ice40_single_port_ram},
    CellKind{"SB_MAC16", {.multipliers = 1}, add_ice40_multiplier},
    CellKind{"SB_PLL40_PAD", {}, add_pll},

    CellKind{"LUT", {.luts = 1}, add_lut},
    CellKind{"CCU2C", {.luts = 2}, add_ecp5_carry},
    CellKind{"TRELLIS_FF", {.flip_flops = 1}, add_ecp5_flip_flop},
    CellKind{"TRELLIS_DPR16X4", {.luts = 6}, add_ecp5_lut_ram},
    CellKind{"DP16KD", {.block_rams = 1}, add_ecp5_block_ram},
    CellKind{"MULT18X18", {.multipliers = 1}, add_plain_multiplier},
    CellKind{"USRMCLK", {}, add_ecp5_flash_clock},

    CellKind{"IBUF", {}, add_buffer},
    CellKind{"OBUF", {}, add_buffer},
    CellKind{"BUFG", {}, add_buffer},
    CellKind{"INV", {.luts = 1}, add_buffer},
    CellKind{"MUXF", {}, add_xilinx_multiplexer},
    CellKind{"CARRY4", {}, add_xilinx_carry},
    CellKind{"FDRE", {.flip_flops = 1}, add_xilinx_flip_flop},
    CellKind{"FDSE", {.flip_flops = 1}, add_xilinx_flip_flop},
    CellKind{"SRL16E", {.luts = 1}, add_xilinx_shift_register},
    CellKind{"SRLC32E", {.luts = 1}, add_xilinx_shift_register},
    CellKind{"RAM32X1S", {.luts = 1}, add_xilinx_lut_ram},
    CellKind{"RAM64X1S", {.luts = 1}, add_xilinx_lut_ram},
    CellKind{"RAM128X1S", {.luts = 2}, add_xilinx_lut_ram},
    CellKind{"RAM256X1S", {.luts = 4}, add_xilinx_lut_ram},
    CellKind{"RAM32X1D", {.luts = 2}, add_xilinx_lut_ram},
    CellKind{"RAM64X1D", {.luts = 2}, add_xilinx_lut_ram},
    CellKind{"RAM128X1D", {.luts = 4}, add_xilinx_lut_ram},
    CellKind{"RAM32M", {.luts = 4}, add_xilinx_quad_ram},
    CellKind{"RAM64M", {.luts = 4}, add_xilinx_quad_ram},
    CellKind{"RAMB18E1", {.block_rams = 1}, add_xilinx_block_ram},
    CellKind{"RAMB36E1", {.block_rams = 2}, add_xilinx_block_ram},
    CellKind{"DSP48E1", {.multipliers = 1}, add_xilinx_multiplier},
    CellKind{"PLLE2_BASE", {}, add_pll},

    CellKind{"VCC", {}, [](Cell& cell) { cell.drive(cell.in("V"), Gates::high); }},
    CellKind{"GND", {}, [](Cell& cell) { cell.drive(cell.in("G"), Gates::low); }},
    CellKind{"ALU", {.luts = 1}, add_gowin_adder},
    CellKind{"DFF", {.flip_flops = 1}, add_gowin_flip_flop},
    CellKind{"RAM16SDP", {.luts = 6}, add_gowin_lut_ram},
    CellKind{"rPLL", {}, add_pll},
    CellKind{"SDPB", {.block_rams = 1}, add_gowin_block_ram},
    CellKind{"SDPX9B", {.block_rams = 1}, add_gowin_block_ram},
};

}  // namespace

const CellKind& kind_of_cell(std::string_view type) {
  for (const CellKind& kind : cell_kinds) {
    if (type.starts_with(kind.type_prefix)) return kind;
  }
  throw Failure(
      "the netlist cannot be checked, since there is no model of the cell {}. Use a release of "
      "Yosys that the manual lists.",
      type);
}

}  // namespace polycirc::host
