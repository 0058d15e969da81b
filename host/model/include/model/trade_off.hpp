#pragma once

#include <span>
#include <string>
#include <vector>

#include "stages/budget.hpp"
#include "stages/footprint.hpp"

namespace polycirc::host {

/// What a model's C and its Verilog take at most, as far as a budget limits them.
struct Bounds {
  std::optional<CodeCost> code = {};
  std::optional<std::uint64_t> luts = {};
};

/// A shape that a search tried.
struct TradeOff {
  NetworkShape shape;
  /// In all.
  std::uint64_t tables = 0;
  /// For each feature, at most.
  unsigned thresholds = 0;
  Bounds bounds;
  /// As `strain` gives it: 1 is the whole budget.
  double share_of_budget = 0;
  /// On validation rows. It is the `Scorecard::merit`.
  double accuracy = 0;
  bool chosen = false;
};

/// A line of headings, and a line of cells for each. There is at least one.
std::vector<std::vector<std::string>> trade_off_cells(std::span<const TradeOff> trade_offs);

}  // namespace polycirc::host
