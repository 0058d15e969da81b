#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "hw/design.hpp"
#include "model/target.hpp"
#include "support/files.hpp"

namespace polycirc::host {

class DeviceClient;

struct TargetOptions {
  /// "host", "verilator", "systemc" or a board.
  std::string name = "host";
  /// A serial device, in place of emulating the board.
  std::string port = {};
  std::optional<Path> trace = {};
  /// `learner` applies to every target, and the rest to those that are Verilog.
  hw::DesignOptions design = {};
  /// A real device that learns may lose what it has learnt so far.
  bool discards_lessons = false;
  /// Called before such a device is given a model's counters. It throws to prevent that.
  std::function<void(DeviceClient&)> check_lessons = {};
};

/// Refuses an unknown name, or flags that the target has no use for, and names any tool that it
/// lacks.
void check_target(const TargetOptions& options);
/// Null for the host. `model` must outlive the target.
std::unique_ptr<Target> open_target(const Model& model, const TargetOptions& options);

}  // namespace polycirc::host
