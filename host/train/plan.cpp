#include "host/train/plan.hpp"

#include <algorithm>

#include "host/support/error.hpp"
#include "host/support/text.hpp"

namespace polycirc::host {
namespace {

std::uint32_t square_root(std::uint64_t square) {
  std::uint32_t root = 0;
  while (std::uint64_t{root + 1} * (root + 1) <= square) ++root;
  return root;
}

std::uint32_t choose_tables_per_class(const DataShape& shape, const TrainOptions& options) {
  const auto classes = static_cast<std::uint32_t>(shape.classes);
  if (!options.tables) return shape.pixels ? 200 : 100;
  if (*options.tables < classes) {
    throw InputError("--tables {} is too few: each of the {} needs one. Raise it to at least {}.",
                     *options.tables, counted(classes, "class"), classes);
  }
  return *options.tables / classes;
}

unsigned choose_thresholds(const DataShape& shape) {
  if (shape.pixels) return 3;
  // Wide data gets fewer, so that every pin can still weigh every bit.
  constexpr std::size_t bit_budget = 1U << 14;
  return static_cast<unsigned>(std::clamp<std::size_t>(bit_budget / shape.features, 1, 15));
}

std::uint32_t choose_epochs(const DataShape& shape) {
  if (shape.pixels && shape.rows >= 20'000) return 20;
  constexpr std::size_t examples = 400'000;
  return static_cast<std::uint32_t>(std::clamp<std::size_t>(examples / shape.rows, 5, 400));
}

}  // namespace

TrainingPlan plan_training(const DataShape& shape, const TrainOptions& options) {
  const std::uint32_t tables = choose_tables_per_class(shape, options);
  // A score is a sum of that many votes, so its noise grows as their square root.
  const std::uint32_t root_tenths = square_root(std::uint64_t{100} * tables);
  return {.tables_per_class = tables,
          .thresholds_per_feature = options.bits.value_or(choose_thresholds(shape)),
          .epochs = options.epochs.value_or(choose_epochs(shape)),
          .training_margin = root_tenths * (shape.pixels ? 10 : 8) / 100,
          .temperature_tenths = root_tenths * (shape.pixels ? 20 : 25) / 100,
          .flips_per_thousand = shape.pixels ? 0U : 10U,
          .device_margin = options.margin.value_or(std::max(1U, root_tenths * 9 / 100))};
}

}  // namespace polycirc::host
