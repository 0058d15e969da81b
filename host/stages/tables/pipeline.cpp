#include "pipeline.hpp"

#include <algorithm>

namespace polycirc::hw {

std::string Signal::widened(unsigned to) const {
  return to == width ? text : fmt::format("{{{}'d0, {}}}", to - width, text);
}

std::string Pipeline::clock_ports() const {
  const auto stages = std::count(registered_.begin(), registered_.end(), true);
  if (stages == 0) return {};
  return fmt::format("    input  wire aclk,\n    input  wire [{}-1:0] load_i,\n", stages);
}

Signal Pipeline::wire(const std::string& name, unsigned width, const std::string& value) {
  Signal signal{fmt::format("{}_l{}", name, layer_), width};
  body_.add("  wire [{}:0] {} = {};", width - 1, signal.text, value);
  return signal;
}

Signal Pipeline::carry(const std::string& name, const Signal& signal) {
  if (!ends_in_registers() || signal.is_constant) return signal;
  Signal held{fmt::format("{}_l{}_q", name, layer_), signal.width};
  body_.add("  reg  [{}:0] {};", signal.width - 1, held.text);
  loads_.add("      {} <= {};", held.text, signal.text);
  return held;
}

void Pipeline::end_layer() {
  if (registered_.at(layer_++)) {
    body_.add("  always @(posedge aclk) begin\n    if (load_i[{}]) begin\n{}    end\n  end",
              stage_++, std::exchange(loads_, {}).text());
  }
  body_.add("");
}

}  // namespace polycirc::hw
