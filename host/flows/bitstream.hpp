#pragma once

#include <optional>
#include <string>

#include "host/boards/board.hpp"
#include "host/flows/synthesis.hpp"

namespace polycirc::host {

/// A design on its board, and what to tell the user if it does not work out.
struct FpgaJob {
  hw::Design design;
  /// The module that is the core without its encoder, if it has one.
  std::string network_module;
  std::string advice_for_size;
  std::string advice_for_speed;
};

/// Refuses a model that is plainly too large.
FpgaJob fpga_job(const Model& model, const Board& board, const hw::DesignOptions& options);

struct FpgaBuild {
  /// The design, the board's files, and the netlist or the bitstream.
  FileSet files;
  /// The furthest that the installed tools could take it: one of those files.
  std::string artifact;
  /// The name that the bitstream has, or will have.
  std::string bitstream;
  /// What is left to do, if there is no bitstream.
  std::string next_step;

  /// The row-wide core with its encoder, the same without, and the board's whole top level.
  Area core;
  std::optional<Area> network;
  Area board;
  unsigned latency_clocks = 0;
  /// If it was routed.
  std::optional<double> fmax_mhz;
};

/// The name of the bitstream for a board.
std::string bitstream_name(const Fpga& fpga);

/// Synthesises, and routes where a router is to be had. A design that does not fit, or that misses
/// `required_mhz` (by default the board's clock), is a failure.
FpgaBuild build_fpga(const FpgaJob& job, const Board& board, std::optional<double> required_mhz);

}  // namespace polycirc::host
