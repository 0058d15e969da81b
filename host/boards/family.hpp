#pragma once

#include <cstdint>
#include <string_view>

namespace polycirc::host {

/// How Yosys maps to one family of FPGAs, and how its cells are counted.
struct Family {
  std::string_view name;
  std::string_view synthesis_command;
  unsigned lut_inputs = 0;
  std::uint64_t block_ram_bits = 0;
};

const Family& family_named(std::string_view name);

}  // namespace polycirc::host
