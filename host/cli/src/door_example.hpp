#pragma once

#include <cstdint>
#include <string>

namespace polycirc::host::cli {

/// A made-up log of an accelerometer on a door, at 100 Hz. Its knocks are labelled, and the slams
/// and footsteps between them are background.
std::string door_log(std::size_t seconds, std::uint64_t seed);

}  // namespace polycirc::host::cli
