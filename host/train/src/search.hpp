#pragma once

#include "choice.hpp"
#include "trials.hpp"

namespace polycirc::host {

/// Finds the most accurate shape within the options' limits, on the rows that `splits` hold out.
/// If there is none, it refuses with the least limits that would do.
Choice search_within_budget(const Job& job, const Dataset& data, std::span<const Split> splits);

}  // namespace polycirc::host
