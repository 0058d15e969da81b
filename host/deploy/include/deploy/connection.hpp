#pragma once

#include <functional>
#include <memory>

#include "deploy/board.hpp"
#include "deploy/firmware.hpp"
#include "deploy/gate_simulator.hpp"
#include "deploy/open_target.hpp"
#include "deploy/requester.hpp"
#include "deploy/simulator.hpp"

namespace polycirc::host {

/// A line to a board, and whatever has to be kept running behind it.
class Connection {
 public:
  /// Whichever of those below `options` asks for. Only what that needs is made.
  static std::unique_ptr<Connection> open(const Board& board, const TargetOptions& options,
                                          const std::function<hw::Design()>& make_design,
                                          const std::function<Firmware()>& make_firmware);
  /// A real board.
  static std::unique_ptr<Connection> serial(const Board& board, const Path& port);
  /// A microcontroller in its emulator.
  static std::unique_ptr<Connection> emulated(const Board& board, const FileSet& firmware);
  /// An FPGA's top level in Verilator, through its UART pins. `design` has the board's files.
  static std::unique_ptr<Connection> simulated(const Board& board, const hw::Design& design,
                                               const std::optional<Path>& trace);
  /// The same top level after synthesis.
  static std::unique_ptr<Connection> synthesised(const Board& board, const hw::Design& design,
                                                 Gates gates);

  [[nodiscard]] Channel& channel() { return simulator_ ? simulator_->channel() : *channel_; }
  [[nodiscard]] const Requester::Patience& patience() const { return patience_; }
  /// What a device's ticks stand for here, and how many of that each is.
  [[nodiscard]] const std::string& cost_unit() const { return cost_unit_; }
  [[nodiscard]] double cost_per_tick() const { return cost_per_tick_; }
  void save_trace() const;

 private:
  std::unique_ptr<Channel> channel_;
  std::optional<Simulator> simulator_;
  Requester::Patience patience_;
  std::string cost_unit_ = "clocks";
  double cost_per_tick_ = 1;
};

}  // namespace polycirc::host
