#include "batches.hpp"

#include <algorithm>
#include <bit>

#include "support/interrupt.hpp"

namespace polycirc::host {
namespace {

/// Adds to `ones` how often each bit is set in those rows.
void count_ones(const TrainingRun& run, std::span<const std::uint32_t> rows,
                std::span<std::uint32_t> ones) {
  std::vector<std::uint8_t> bits(ones.size() + ExampleSource::overrun_bytes);
  std::vector<std::uint8_t> scratch;
  for (const std::uint32_t row : rows) {
    throw_if_interrupted();
    Random noise(row);
    run.examples.write(row, noise, bits.data(), scratch);
    std::transform(ones.begin(), ones.end(), bits.begin(), ones.begin(), std::plus());
  }
}

}  // namespace

std::vector<std::uint32_t> find_promising_bits(const TrainingRun& run) {
  constexpr std::size_t most_sampled = 4000;
  const std::size_t sampled = std::min(run.labels.size(), most_sampled);
  std::vector<std::vector<std::uint32_t>> by_class(run.classes);
  for (std::size_t i = 0; i < sampled; ++i) {
    const auto row = static_cast<std::uint32_t>(i * run.labels.size() / sampled);
    by_class[run.labels[row]].push_back(row);
  }
  std::vector<std::uint32_t> all(run.input_bits);
  for (const auto& rows : by_class) count_ones(run, rows, all);

  // The chi-squared statistic that so many tests would seldom reach by chance. With so few rows,
  // its products fit in 64 bits.
  const auto n = static_cast<std::int64_t>(sampled);
  const std::uint64_t tests = std::uint64_t{run.input_bits} * run.classes;
  const std::int64_t chance = 4 + 3 * static_cast<std::int64_t>(std::bit_width(tests)) / 2;
  std::vector<bool> telling(run.input_bits);
  for (const auto& rows : by_class) {
    std::vector<std::uint32_t> ones(run.input_bits);
    count_ones(run, rows, ones);
    const auto size = std::ssize(rows);
    for (std::size_t bit = 0; bit < ones.size(); ++bit) {
      const std::int64_t excess = n * ones[bit] - size * all[bit];
      if (n * excess * excess > chance * size * (n - size) * all[bit] * (n - all[bit]))
        telling[bit] = true;
    }
  }
  return numbers_below(run.input_bits, [&](std::uint32_t bit) -> bool { return telling[bit]; });
}

}  // namespace polycirc::host
