#pragma once

#include "engine/image.hpp"

// Images that test an engine, whatever model it is to run.

namespace polycirc::engine {

/// Nearly fills the code memory with random instructions of every kind, on every register and every
/// line of the data memory's address, and gives each result. It starts again for each value.
Image random_exercise(const Limits& limits, std::uint64_t seed);

/// Gives back each value that it takes, as an answer, and then 1 if it ended a recording.
Image echo(const SensorSettings& sensor);

}  // namespace polycirc::engine
