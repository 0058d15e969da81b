#include "thresholds.hpp"

#include <algorithm>
#include <optional>

namespace polycirc::host {
namespace {

/// The best cut within a run of the sorted values.
struct BinSplit {
  std::size_t first = 0;
  std::size_t end = 0;
  CutRank leeway;
  /// How far its chi-squared statistic is above what chance would give.
  double merit = 0;
};

std::optional<BinSplit> best_split(std::span<const double> sorted,
                                   std::span<const std::uint32_t> labels, std::size_t classes,
                                   std::size_t first, std::size_t end) {
  std::vector<double> totals(classes);
  for (std::size_t i = first; i < end; ++i) ++totals[labels[i]];
  const auto present =
      static_cast<double>(classes - static_cast<std::size_t>(std::ranges::count(totals, 0.0)));
  const auto size = static_cast<double>(end - first);

  // With l of the n values below the cut, chi squared is (n * sum(l_c^2 / n_c) - l^2) * n / (l * (n
  // - l)).
  constexpr std::size_t fewest_on_a_side = 5;
  std::vector<double> below(classes);
  std::vector<std::pair<std::size_t, double>> statistics;
  double sum = 0;
  for (std::size_t rank = first + 1; rank + fewest_on_a_side <= end; ++rank) {
    const std::uint32_t label = labels[rank - 1];
    sum += (2 * below[label]++ + 1) / totals[label];
    if (rank < first + fewest_on_a_side || sorted[rank] == sorted[rank - 1]) continue;
    const auto left = static_cast<double>(rank - first);
    statistics.emplace_back(rank, (size * sum - left * left) * size / (left * (size - left)));
  }
  const auto best =
      std::ranges::max_element(statistics, {}, &std::pair<std::size_t, double>::second);
  const double by_chance = 16 + 3 * (present - 1);
  if (best == statistics.end() || best->second <= by_chance) return std::nullopt;

  const auto nearly_as_good = [&](const auto& other) { return other.second >= 0.9 * best->second; };
  const auto lowest =
      std::find_if_not(std::make_reverse_iterator(best), statistics.rend(), nearly_as_good).base();
  const auto highest = std::find_if_not(best, statistics.end(), nearly_as_good) - 1;
  return BinSplit{first, end, {lowest->first, highest->first}, best->second - by_chance};
}

}  // namespace

std::vector<CutRank> telling_cuts(std::span<const double> sorted,
                                  std::span<const std::uint32_t> labels,
                                  std::span<const std::size_t> existing, unsigned count) {
  if (labels.empty() || count == 0) return {};
  const std::size_t classes = std::size_t{*std::ranges::max_element(labels)} + 1;
  std::vector<BinSplit> candidates;
  const auto consider = [&](std::size_t first, std::size_t end) {
    if (const auto split = best_split(sorted, labels, classes, first, end))
      candidates.push_back(*split);
  };
  for (std::size_t i = 0; i <= existing.size(); ++i) {
    consider(i == 0 ? 0 : existing[i - 1], i == existing.size() ? sorted.size() : existing[i]);
  }

  std::vector<CutRank> cuts;
  while (cuts.size() < count && !candidates.empty()) {
    const auto best = std::ranges::max_element(candidates, {}, &BinSplit::merit);
    const BinSplit chosen = *best;
    candidates.erase(best);
    cuts.push_back(chosen.leeway);
    consider(chosen.first, chosen.leeway.lowest);
    consider(chosen.leeway.highest, chosen.end);
  }
  return cuts;
}

}  // namespace polycirc::host
