#pragma once

#include <vector>

#include "batches.hpp"

namespace polycirc::host {

/// The bits that go with some class more than chance would explain.
///
/// With many idle bits and few rows, random wiring would learn the rows by heart before any pin
/// found these, and then nothing would be left to move it.
std::vector<std::uint32_t> find_promising_bits(const TrainingRun& run);

}  // namespace polycirc::host
