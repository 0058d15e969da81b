#include "hard_blocks.hpp"

namespace polycirc::host {
namespace {

/// With no signs, by rows of full adders.
Nets product_of(Cell& cell, const Nets& a, const Nets& b) {
  Nets sum(a.size() + b.size(), Gates::low);
  for (std::size_t row = 0; row < b.size(); ++row) {
    Net carry = Gates::low;
    for (std::size_t i = 0; i < a.size() && b[row] != Gates::low; ++i) {
      const Nets inputs = {sum[row + i], cell.both(a[i], b[row]), carry};
      sum[row + i] = cell.lut({0, 1, 1, 0, 1, 0, 0, 1}, inputs);
      carry = cell.lut({0, 0, 0, 1, 0, 1, 1, 1}, inputs);
    }
    sum[row + a.size()] = carry;
  }
  return sum;
}

/// Without the zeros at its top.
Nets operand(const Cell& cell, const std::string& port, std::size_t width) {
  Nets nets = cell.bus(port, width);
  while (!nets.empty() && nets.back() == Gates::low) nets.pop_back();
  return nets;
}

/// `enable` is that of the product's register, if it has one.
void add_product(Cell& cell, const std::string& port, std::size_t width, std::optional<Net> enable,
                 Net is_misused = Gates::low) {
  Nets product = product_of(cell, operand(cell, "A", 30), operand(cell, "B", 18));
  product.resize(width, Gates::low);
  product[0] = cell.either(is_misused, product[0]);
  const Nets outputs = cell.bus(port, width);
  for (std::size_t i = 0; i < width; ++i)
    cell.drive(outputs[i], enable ? cell.flip_flop(product[i], *enable) : product[i]);
}

void require_low(const Cell& cell, std::initializer_list<const char*> ports) {
  for (const char* const port : ports) {
    if (!operand(cell, port, 8).empty()) cell.refuse(std::string(port) + " in use");
  }
}

void require_numbers(const Cell& cell, std::initializer_list<const char*> parameters,
                     std::size_t value) {
  for (const char* const parameter : parameters) {
    if (cell.number(parameter) != value) cell.refuse("another " + std::string(parameter));
  }
}

}  // namespace

void add_ice40_single_port_ram(Cell& cell) {
  require_low(cell, {"STANDBY", "SLEEP"});
  if (cell.in("POWEROFF") != Gates::high) cell.refuse("POWEROFF in use");
  cell.clocked_by("CLOCK");
  const std::size_t memory = cell.gates.add_memory(BitValues(std::size_t{16} << 14, 1));
  const Net writing = cell.both(cell.in("CHIPSELECT"), cell.in("WREN"));
  for (Net bit = 0; bit < 16; ++bit) {
    Nets address = cell.bus("ADDRESS", 14);
    for (Net place = 0; place < 4; ++place) address.push_back(bit >> place & 1);
    cell.gates.writes.push_back({memory, address, cell.in("DATAIN", bit),
                                 cell.both(writing, cell.in("MASKWREN", bit / 4))});
    // A write leaves the output undefined.
    cell.drive(
        cell.in("DATAOUT", bit),
        cell.flip_flop(cell.either(writing, cell.read(memory, address)), cell.in("CHIPSELECT")));
  }
}

void add_ice40_multiplier(Cell& cell) {
  require_numbers(cell,
                  {"A_REG", "B_REG", "A_SIGNED", "B_SIGNED", "MODE_8x8", "NEG_TRIGGER",
                   "TOP_8x8_MULT_REG", "BOT_8x8_MULT_REG", "PIPELINE_16x16_MULT_REG1"},
                  0);
  require_numbers(cell, {"PIPELINE_16x16_MULT_REG2"}, 1);
  require_numbers(cell, {"TOPOUTPUT_SELECT", "BOTOUTPUT_SELECT"}, 3);
  require_low(cell, {"IRSTTOP", "IRSTBOT"});
  cell.clocked_by("CLK");
  add_product(cell, "O", 32, cell.in("CE"));
}

void add_plain_multiplier(Cell& cell) {
  // A Gowin's zeros come from a cell, so any other mode can only show as a wrong product.
  Net is_misused = Gates::low;
  for (const char* const port :
       {"SIGNEDA", "SIGNEDB", "SOURCEA", "SOURCEB", "ASIGN", "BSIGN", "ASEL", "BSEL"})
    is_misused = cell.either(cell.in(port), is_misused);
  require_numbers(cell, {"AREG", "BREG", "OUT_REG", "PIPE_REG"}, 0);
  for (const char* const parameter :
       {"REG_INPUTA_CLK", "REG_INPUTB_CLK", "REG_PIPELINE_CLK", "REG_OUTPUT_CLK"})
    cell.require(parameter, "NONE");
  add_product(cell, cell.type() == "MULT18X18D" ? "P" : "DOUT", 36, std::nullopt, is_misused);
}

void add_xilinx_multiplier(Cell& cell) {
  require_numbers(cell, {"AREG", "BREG", "MREG"}, 0);
  require_numbers(cell, {"PREG"}, 1);
  require_low(cell, {"INMODE", "ALUMODE", "CARRYIN", "CARRYINSEL", "RSTP"});
  // Its operands have signs, in their bits 24 and 17.
  if (operand(cell, "OPMODE", 7) != Nets{Gates::high, Gates::low, Gates::high} ||
      cell.in("A", 24) != Gates::low || cell.in("B", 17) != Gates::low)
    cell.refuse("another operation");
  cell.clocked_by("CLK");
  add_product(cell, "P", 48, cell.in("CEP"));
}

void add_pll(Cell& cell) {
  const Net input = cell.in("PACKAGEPIN", 0, cell.in("CLKIN", 0, cell.in("CLKIN1")));
  for (const char* const port : {"PLLOUTGLOBAL", "CLKOUT", "CLKOUT0"})
    cell.drive(cell.in(port), input);
  for (const char* const port : {"LOCK", "LOCKED"}) cell.drive(cell.in(port), Gates::high);
}

void add_ecp5_flash_clock(Cell& cell) {
  require_low(cell, {"USRMCLKTS"});
  cell.gates.pins["flash_clock_o"] = {cell.in("USRMCLKI")};
}

}  // namespace polycirc::host
