#pragma once

#include <functional>
#include <optional>
#include <string>

#include "deploy/board.hpp"
#include "deploy/synthesis.hpp"

namespace polycirc::host {

/// A design on its board, and what to tell the user if it does not work out.
struct FpgaJob {
  hw::Design design;
  /// These run the netlists of `classifier` and `top` beside the host. They fail on a difference,
  /// and otherwise return the number of rows that they tried.
  std::function<std::size_t(const hw::Design&, Gates)> check_core;
  std::function<std::size_t(const hw::Design&, Gates)> check_board;
};

/// Fails, with the job's advice, if it needs more of something than there is.
void check_fits(const FpgaJob& job, const Board& board, std::uint64_t needed,
                std::uint64_t available, std::string_view what, std::string_view at_least = {});

struct StageArea {
  std::string name;
  Area area;
};

struct FpgaBuild {
  /// The design, the board's files, and the netlist or the bitstream.
  FileSet files;
  /// The furthest that the installed tools could take it: one of those files.
  std::string artifact;
  /// The name that the bitstream has, or will have.
  std::string bitstream;
  /// What is left to do, if there is no bitstream.
  std::string next_step;

  /// The row-wide core, and the board's whole top level.
  Area core;
  Area board;
  /// The core again, synthesised with its stages kept apart, so their sum differs a little.
  std::vector<StageArea> stages;
  /// On an iCE40, where a flip-flop or a carry may take a cell that has no other use for its LUT.
  std::optional<std::uint64_t> core_logic_cells;
  /// Of the board's top level, as placed.
  std::optional<std::uint64_t> logic_cells;
  /// On which the netlists agreed with the host.
  std::size_t core_rows_checked = 0;
  std::size_t board_rows_checked = 0;
  /// Of the core's rows. It is all zero for a circuit.
  hw::Coverage coverage;
  unsigned latency_clocks = 0;
  unsigned clocks_per_row = 0;
  /// If it was routed.
  std::optional<double> fmax_mhz;
};

/// The logic cells that nextpnr packs the folder's top.json into, which takes seconds.
std::uint64_t packed_cells(const Board& board, const Path& folder);

/// The programs that a build would run, of those that are installed.
std::vector<std::string> tools_in_use(const Family& family);
/// What `FpgaBuild::artifact` will be, with the tools that are installed.
std::string artifact_name(const Board& board);

/// Synthesises, checks the netlists, and routes where a router is to be had. A design that
/// disagrees with the host, does not fit, or misses `required_mhz` (by default the board's clock)
/// is a failure.
FpgaBuild build_fpga(const FpgaJob& job, const Board& board, std::optional<double> required_mhz);

}  // namespace polycirc::host
