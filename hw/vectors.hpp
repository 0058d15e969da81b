#pragma once

#include <cstdint>
#include <vector>

#include "polycirc/models/encoder.hpp"
#include "polycirc/random.hpp"

namespace polycirc::hw {

/// A row that probes an encoder. Each feature that it reads is at one of its thresholds, one to
/// either side, or an end of its type; every other byte is junk.
std::vector<std::uint8_t> probing_row(const Encoder& encoder, Random& random);

}  // namespace polycirc::hw
