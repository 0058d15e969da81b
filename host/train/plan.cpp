#include "host/train/plan.hpp"

#include <algorithm>

#include "host/support/error.hpp"
#include "host/support/text.hpp"
#include "host/train/fit_board.hpp"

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

Footprint footprint_of(const FittedEncoder& encoder) {
  Footprint footprint{.input_bits = encoder.bits.size()};
  for (const NamedFeature& feature : encoder.features) {
    footprint.row_bytes += size_bytes(feature.coding.type);
    footprint.feature_bytes =
        std::max<std::uint64_t>(footprint.feature_bytes, size_bytes(feature.coding.type));
  }
  return footprint;
}

std::uint32_t choose_epochs(const DataShape& shape) {
  if (shape.pixels && shape.rows >= 20'000) return 30;
  constexpr std::size_t examples = 400'000;
  return static_cast<std::uint32_t>(std::clamp<std::size_t>(examples / shape.rows, 5, 400));
}

}  // namespace

unsigned plan_thresholds(const DataShape& shape, const TrainOptions& options) {
  if (options.bits) return *options.bits;
  // Wide data gets fewer, so that every pin can still weigh every bit. On a board, each bit that
  // is used also takes a flip-flop or a byte of RAM.
  const std::size_t bit_budget = options.fit_board.empty() ? 1U << 14 : 1U << 10;
  return static_cast<unsigned>(
      std::clamp<std::size_t>(bit_budget / shape.features, 1, shape.pixels ? 3 : 15));
}

TrainingPlan plan_training(const DataShape& shape, const FittedEncoder& encoder,
                           const TrainOptions& options) {
  std::uint32_t tables = choose_tables_per_class(shape, options);
  unsigned fan_in = options.fan_in.value_or(limits::max_fan_in);
  const unsigned counter_bits =
      options.counter_bits.value_or(options.fit_learner ? 4 : limits::max_counter_bits);
  if (!options.fit_board.empty()) {
    const Board& board = board_named(options.fit_board);
    Footprint footprint = footprint_of(encoder);
    footprint.classes = static_cast<std::uint32_t>(shape.classes);
    footprint.fan_in = fan_in = options.fan_in.value_or(natural_fan_in(board, options.fit_learner));
    footprint.counter_bits = options.fit_learner ? counter_bits : 0;
    tables = fit_tables_per_class(footprint, board, tables);
  }

  // A score is a sum of that many votes, so its noise grows as their square root.
  const std::uint32_t root_tenths = square_root(std::uint64_t{100} * tables);
  return {.tables_per_class = tables,
          .fan_in = fan_in,
          .counter_bits = counter_bits,
          .epochs = options.epochs.value_or(choose_epochs(shape)),
          .training_margin = root_tenths * (shape.pixels ? 2 * fan_in : 8) / 100,
          .temperature_tenths = std::max(1U, root_tenths * (shape.pixels ? 9 * fan_in : 50) / 200),
          .flips_per_thousand = shape.pixels ? 0U : 10U,
          .device_margin = options.margin.value_or(std::max(1U, root_tenths * 9 / 100))};
}

}  // namespace polycirc::host
