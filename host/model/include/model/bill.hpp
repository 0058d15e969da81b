#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "model/budget.hpp"

namespace polycirc::host {

/// A part of the generated C or Verilog that has a price. Outside this library, only bills name
/// one.
struct Piece;

/// How many of each piece an export has. With the price lists, that bounds what it costs.
class Bill {
 public:
  struct Line {
    std::string_view piece;
    /// In the source, which takes flash, stack or logic.
    std::uint64_t written = 0;
    /// For one answer, which takes instructions.
    std::uint64_t run = 0;
  };

  void add(Piece piece, std::uint64_t written, std::uint64_t run);
  void add(Piece piece, std::uint64_t times = 1);
  Bill& operator+=(const Bill& more);

  [[nodiscard]] CodeCost on(Processor processor) const;
  [[nodiscard]] LogicCost on(Fabric fabric) const;
  /// Those that are not zero.
  [[nodiscard]] std::vector<Line> lines() const;

  /// Arrays are counted, and need no price: those in flash, and those in RAM.
  std::uint64_t constant_bytes = 0;
  std::uint64_t variable_bytes = 0;

 private:
  /// In the order of the price lists, up to the last that is not zero.
  std::vector<Line> lines_;
};

}  // namespace polycirc::host
