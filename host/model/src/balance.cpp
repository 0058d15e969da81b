#include "model/classes.hpp"

#include <algorithm>

#include "polycirc/limits.hpp"

namespace polycirc::host {
namespace {

/// log2 of a ratio of at least 1, in sixteenths. Only multiplication is used, which every machine
/// rounds alike.
std::uint32_t doublings_in_sixteenths(double ratio) {
  constexpr double sixteenth_of_a_doubling = 1.0442737824274138;
  std::uint32_t steps = 0;
  for (double reached = sixteenth_of_a_doubling; reached <= ratio;
       reached *= sixteenth_of_a_doubling)
    ++steps;
  return steps;
}

}  // namespace

std::vector<std::uint32_t> balancing_head_starts(std::span<const std::uint32_t> labels,
                                                 std::size_t classes, std::uint32_t margin) {
  std::vector<std::size_t> rows(classes);
  for (const std::uint32_t label : labels) ++rows[label];
  std::size_t rarest = labels.size();
  for (const std::size_t count : rows) rarest = count == 0 ? rarest : std::min(rarest, count);

  // Three fifths of the margin for each doubling kept rare classes' recall best, on validation
  // rows.
  std::vector<std::uint32_t> head_starts;
  head_starts.reserve(classes);
  for (const std::size_t count : rows) {
    const std::uint64_t sixteenths =
        doublings_in_sixteenths(static_cast<double>(count) / static_cast<double>(rarest));
    head_starts.push_back(static_cast<std::uint32_t>(
        std::min<std::uint64_t>((3 * sixteenths * margin + 40) / 80, limits::tables)));
  }
  if (std::ranges::max(head_starts) == 0) head_starts.clear();
  return head_starts;
}

}  // namespace polycirc::host
