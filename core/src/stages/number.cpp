#include <bit>

#include "stages/head.hpp"

namespace polycirc {

bool NumberHead::moves(std::uint32_t table, std::uint32_t tables, std::uint32_t score,
                       std::uint32_t target) const {
  const std::uint32_t error = score > target ? score - target : target - score;
  return ((table ^ score) & (std::bit_ceil(tables) - 1)) < error >> slowness;
}

bool NumberHead::suits(const TableNetwork& network) const {
  // Every score then stands for a finite double, exactly.
  constexpr std::int64_t farthest = std::int64_t{1} << 52;
  constexpr std::int32_t widest = 960;
  return detail::has_one_short_score(network) && slowness < 16 && offset > -farthest &&
         offset < farthest && exponent >= -widest && exponent <= widest;
}

namespace detail {

Status open_number(Opening& opening) {
  return open_head<NumberHead>(opening, Task::regress);
}

bool step_number(Signals& signals) {
  signals.class_index = signals.scores[0];
  return true;
}

}  // namespace detail
}  // namespace polycirc
