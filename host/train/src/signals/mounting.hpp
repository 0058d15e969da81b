#pragma once

#include "sensor.hpp"

namespace polycirc::host {

/// The median angle between a vector's mean in one group and its mean over all the groups, class by
/// class. It is 0 with no groups, or for a vector that keeps no direction, as a gyroscope's.
double spread_degrees(const Recordings& recordings, const Axes& axes, double zero);

}  // namespace polycirc::host
