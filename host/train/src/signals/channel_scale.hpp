#pragma once

#include "data/recordings.hpp"

namespace polycirc::host {

/// The finest 16-bit scale that holds a channel. Values that are already a converter's counts keep
/// them.
Feature fit_channel(const Recordings& recordings, std::size_t channel);

}  // namespace polycirc::host
