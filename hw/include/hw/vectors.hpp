#pragma once

#include <cstdint>
#include <vector>

#include "polycirc/image/model.hpp"
#include "polycirc/random.hpp"
#include "polycirc/signal/front_end.hpp"

namespace polycirc::hw {

/// A row that probes an encoder. Each feature that it reads is at one of its thresholds, one to
/// either side, or an end of its type; every other byte is junk.
std::vector<std::uint8_t> probing_row(const Encoder& encoder, Random& random);

/// Rows, one after another, in which every threshold is met from both sides, and with one of its
/// bits flipped, and every feature reaches both ends of its type. Features move independently, so
/// there are only as many rows as the feature with the most thresholds needs. One image meets every
/// plane so.
std::vector<std::uint8_t> sweeping_rows(const Encoder& encoder, Random& random);

/// A label that the model can be taught, and for a regression can reach.
std::uint32_t random_label(const Model& model, Random& random);

/// Rows, one after another, of signals that are smooth or rough, and faint or at full scale. Most
/// windows follow on from the one before, and whole recordings have all sorts of length.
std::vector<std::uint8_t> signal_rows(const Framing& framing, std::size_t count, Random& random);

}  // namespace polycirc::hw
