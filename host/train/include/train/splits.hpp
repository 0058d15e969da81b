#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "data/dataset.hpp"

namespace polycirc::host {

/// Rows to train on and rows to score, each in rising order and never empty.
struct Split {
  std::vector<std::uint32_t> training;
  std::vector<std::uint32_t> held_out;
};

/// From 0, in rising order.
std::vector<std::uint32_t> numbers_below(std::size_t count);

// Each class is shared out in proportion. If the data has groups, they are kept whole instead.

inline constexpr unsigned usual_folds = 5;

/// Every row is held out once. By default there are `usual_folds`, or as many as the data allows.
std::vector<Split> split_into_folds(const Dataset& data, std::optional<unsigned> asked_folds,
                                    std::uint64_t seed);
Split hold_out(const Dataset& data, double share, std::uint64_t seed);

}  // namespace polycirc::host
