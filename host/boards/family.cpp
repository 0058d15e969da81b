#include "host/boards/family.hpp"

#include <array>

#include "host/support/error.hpp"

namespace polycirc::host {
namespace {

// Without -abc9 -nowidelut, Xilinx counts swing by a quarter between equivalent sources.
constexpr std::array families = {
    Family{"ice40", "synth_ice40", 4, 4096},
    Family{"ecp5", "synth_ecp5 -abc9 -nowidelut", 4, 18432},
    Family{"xc7", "synth_xilinx -family xc7 -flatten -abc9 -nowidelut", 6, 18432},
};

}  // namespace

const Family& family_named(std::string_view name) {
  for (const Family& family : families) {
    if (family.name == name) return family;
  }
  throw Failure("there is no FPGA family '{}'.", name);
}

}  // namespace polycirc::host
