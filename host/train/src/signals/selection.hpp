#pragma once

#include "measured.hpp"

// A small model reads a few measures, chosen for what they tell against what they cost.

namespace polycirc::host {

bool fits_any_measure(const SignalJob& job, const Bank& bank);

/// Measures of the bank, in rising order, chosen on these rows. Under a budget they leave room for
/// tables to read them, and if not even one does, it refuses with the least that would do.
std::vector<std::uint32_t> choose_measures(const SignalJob& job, const Measured& measured,
                                           std::span<const std::uint32_t> rows, std::size_t most);

}  // namespace polycirc::host
