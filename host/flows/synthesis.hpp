#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "host/boards/family.hpp"
#include "host/support/process.hpp"
#include "hw/design.hpp"

namespace polycirc::host {

struct Area {
  /// With those that are used as shift registers or memory.
  std::uint64_t luts = 0;
  std::uint64_t flip_flops = 0;
  /// On a Xilinx part, in halves of 18 kbit.
  std::uint64_t block_rams = 0;
};

/// Counts the cells in the output of Yosys's `stat -json`.
Area count_cells(const std::string& statistics);

/// Yosys at work on one top level of a design that is in `folder`. It leaves TOP.json there.
class Synthesis {
 public:
  Synthesis(const hw::Design& design, const Family& family, const std::string& top,
            const Path& folder);

  /// Waits for it.
  Area area();

 private:
  Path statistics_;
  Process yosys_;
};

}  // namespace polycirc::host
