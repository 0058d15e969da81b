#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "deploy/gate_simulator.hpp"

namespace polycirc::host {

/// One cell of a netlist that Yosys wrote as JSON, and the means to add its behaviour to `Gates`.
class Cell {
 public:
  Cell(const nlohmann::json& cell, Gates& circuit);

  [[nodiscard]] const std::string& type() const { return type_; }

  /// Net `bit` of a port. If nothing is connected there, it is `otherwise`.
  [[nodiscard]] Net in(const std::string& port, std::size_t bit = 0,
                       Net otherwise = Gates::low) const;
  /// A bus, whether the cell has one port for it or one for each bit, such as A0 to A3.
  [[nodiscard]] Nets bus(const std::string& port, std::size_t width) const;

  /// A parameter, lowest bit first. Bits that are absent or undefined are 0.
  [[nodiscard]] BitValues bits(const std::string& parameter, std::size_t width) const;
  [[nodiscard]] std::size_t number(const std::string& parameter) const;
  /// Empty if it is absent.
  [[nodiscard]] std::string text(const std::string& parameter) const;
  /// Fails unless a parameter is absent or has its usual value, the only one that is modelled.
  void require(const std::string& parameter, const std::string& usual) const;
  [[noreturn]] void refuse(const std::string& setting) const;

  void clocked_by(const std::string& port) { gates.clocks.push_back(in(port)); }
  /// Connects a net to an output, unless nothing reads that.
  void drive(Net output, Net value);

  // Each of these returns a new net.

  Net read(std::size_t memory, Nets address);
  Net lut(BitValues table, Nets inputs) {
    return read(gates.add_memory(std::move(table)), std::move(inputs));
  }
  Net choose(Net select, Net when_low, Net when_high);
  Net inverse(Net a) { return choose(a, Gates::high, Gates::low); }
  Net both(Net a, Net b) { return choose(a, Gates::low, b); }
  Net either(Net a, Net b) { return choose(a, b, Gates::high); }
  Net differ(Net a, Net b) { return lut({0, 1, 1, 0}, {a, b}); }
  Net flip_flop(Net data, Net enable, std::uint8_t first_value = 0);

  Gates& gates;

 private:
  const nlohmann::json& cell_;
  std::string type_;
};

/// A net in Yosys's JSON is a number, or a constant such as "1" or "x".
Net net_of(const nlohmann::json& bit);

struct Area {
  /// With those that are used as shift registers or memory.
  std::uint64_t luts = 0;
  std::uint64_t flip_flops = 0;
  /// On a Xilinx part, in halves of 18 kbit.
  std::uint64_t block_rams = 0;
  std::uint64_t multipliers = 0;

  Area& operator+=(const Area& more) {
    luts += more.luts;
    flip_flops += more.flip_flops;
    block_rams += more.block_rams;
    multipliers += more.multipliers;
    return *this;
  }
};

/// What a cell of one of the FPGA families takes, and what it does.
struct CellKind {
  std::string_view type_prefix;
  Area area;
  void (*add)(Cell& cell);
};

/// It fails for a type that is unknown, which could be neither counted nor checked.
const CellKind& kind_of_cell(std::string_view type);

}  // namespace polycirc::host
