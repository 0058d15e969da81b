#pragma once

#include <optional>
#include <string_view>

#include "cover.hpp"

namespace polycirc::netlist {

/// One of Yosys's flip-flops, such as $_SDFFE_PN0P_. Its name spells its kind, and then the levels
/// of its clock, its reset, the reset's value and its enable.
struct FlipFlopCell {
  static std::optional<FlipFlopCell> named(std::string_view name);

  /// Of the pins D, Q, E and R, in that order.
  [[nodiscard]] Cover next_state() const;
  /// For a reset that does not wait for the clock: Q, from what is stored and R.
  [[nodiscard]] Cover output() const;

  bool on_falling_edge = false;
  bool has_enable = false;
  bool has_reset = false;
  /// The levels at which they act.
  bool enable_level = true;
  bool reset_level = true;
  bool reset_value = false;
  bool resets_at_once = false;
  bool resets_only_if_enabled = false;
};

}  // namespace polycirc::netlist
