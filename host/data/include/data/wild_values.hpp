#pragma once

#include <span>

namespace polycirc::host {

struct ValueRange {
  double low = 0;
  double high = 0;

  [[nodiscard]] bool holds(double value) const { return value >= low && value <= high; }
};

/// The range of some sorted values, less any wild ones, such as a sensor's error codes. Those are
/// at most one in fifty at either end, and lie past a gap of over four times the range of the rest.
ValueRange tame_range(std::span<const double> sorted);

}  // namespace polycirc::host
