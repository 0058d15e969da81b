#pragma once

#include <functional>

#include "judge.hpp"

namespace polycirc::netlist {

/// Makes one move after another while that lowers the error, and pairs of moves when no single one
/// does. A move flips a bit, or adds a power of two to a number or takes one away.
/// `doubtful_first` has the bits in the order in which to try them.
Bits polish(Bits values, std::span<const std::size_t> doubtful_first,
            std::span<const Field> numbers, const std::function<double(const Bits&)>& error_of,
            std::size_t most_trials);

}  // namespace polycirc::netlist
