#pragma once

#include <span>

#include "polycirc/random.hpp"
#include "polycirc/signal/front_end.hpp"

namespace polycirc::hw {

/// Alters some of a row's samples at random: their strength, level, roughness or tones.
void change_signal(const Framing& framing, std::span<std::uint8_t> row, Random& random);

}  // namespace polycirc::hw
