#include "data/column.hpp"

#include <algorithm>

namespace polycirc::host {

ValueRange tame_range(std::span<const double> sorted) {
  constexpr std::size_t fewest_values = 20;
  constexpr double widest_gap = 4;
  std::size_t low =
      sorted.size() < fewest_values ? 0 : std::max<std::size_t>(sorted.size() / 50, 1);
  std::size_t high = sorted.size() - 1 - low;
  // Where nearly all are the same, the few others are all that there is to see.
  if (sorted[low] == sorted[high]) return {sorted.front(), sorted.back()};
  for (bool grows = true; grows;) {
    const double gap = widest_gap * (sorted[high] - sorted[low]);
    const bool falls = low > 0 && sorted[low] - sorted[low - 1] <= gap;
    const bool rises = high + 1 < sorted.size() && sorted[high + 1] - sorted[high] <= gap;
    low -= falls ? 1 : 0;
    high += rises ? 1 : 0;
    grows = falls || rises;
  }
  return {sorted[low], sorted[high]};
}

}  // namespace polycirc::host
