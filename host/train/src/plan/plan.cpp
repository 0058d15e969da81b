#include "train/plan.hpp"

#include <algorithm>
#include <cmath>

#include "../square_root.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "train/costs.hpp"

namespace polycirc::host {
namespace {

constexpr std::size_t max_credit_bytes = std::size_t{256} << 20;
/// More for each pin would be slow, since the lessons would no longer fit in a cache.
constexpr std::size_t max_candidates = 8192;
/// On each thread.
constexpr std::size_t max_lesson_bytes = std::size_t{64} << 20;
/// The rows that the widest kernel takes at once.
constexpr std::uint32_t widest_batch = 256;

/// What was chosen on held-out training rows, for each kind of data.
struct Recipe {
  std::size_t examples = 0;
  unsigned thresholds = 0;
  /// In hundredths of the square root of a class's tables, at a fan-in of 6.
  std::uint32_t margin = 0;
  std::uint32_t temperature = 0;
  /// A batch's changes all come from the same scores, so each class should get only a few.
  std::uint32_t batch_rows_per_class = 0;
  std::uint32_t move_lead = 0;
  unsigned wiring_percent = 0;
};

constexpr Recipe for_features{.examples = 400'000,
                              .thresholds = 31,
                              .margin = 135,
                              .temperature = 21,
                              .batch_rows_per_class = 16,
                              .move_lead = 24,
                              .wiring_percent = 50};
constexpr Recipe for_images{.examples = 8'000'000,
                            .thresholds = 3,
                            .margin = 130,
                            .temperature = 18,
                            .batch_rows_per_class = 32,
                            .move_lead = 16,
                            .wiring_percent = 80};

Recipe widened(Recipe recipe, const DataShape& shape, const NetworkShape& network) {
  if (shape.has_images()) {
    recipe.examples = 6'000'000;
  } else {
    recipe.examples = 1'000'000;
    recipe.margin = 90;
    recipe.temperature = 15;
    recipe.move_lead = 40;
    recipe.wiring_percent = 75;
  }
  recipe.move_lead <<= std::max(network.weight_bits, 2U) - 2;
  return recipe;
}

Recipe for_sliding(const DataShape& shape, const NetworkShape& network) {
  // A square root is exactly rounded, so this is the same on every machine.
  const double growth = std::sqrt(network.slide.positions());
  return {.examples = shape.is_spectrogram ? 300'000U : 6'000'000U,
          .margin = static_cast<std::uint32_t>(160 * growth),
          .temperature = static_cast<std::uint32_t>(22 * growth),
          .batch_rows_per_class = 32,
          .move_lead = 16U * network.slide.columns,
          .wiring_percent = 70};
}

Recipe recipe_for(const DataShape& shape, const NetworkShape& network) {
  if (network.slide.slides()) return for_sliding(shape, network);
  Recipe recipe = shape.has_images() ? for_images : for_features;
  if (network.is_wide()) recipe = widened(recipe, shape, network);
  if (shape.has_images()) return recipe;
  if (shape.task == Task::anomaly) recipe.thresholds = 63;
  if (shape.task == Task::regress || shape.is_lopsided) recipe.thresholds = max_thresholds;
  if (shape.is_lopsided) {
    // Rare rows lie in the tails, and are best ranked by a softer loss, if there are votes for it.
    const std::uint32_t percent =
        std::min(100U, network.tables_per_class / (network.is_wide() ? 2 : 4));
    recipe.margin += recipe.margin * percent * 12 / 1000;
    recipe.temperature += recipe.temperature * percent * 38 / 1000;
  }
  return recipe;
}

/// A score is a sum of so many weights, so its noise grows as their square root. This is that, in
/// tenths of a vote.
std::uint32_t spread_tenths(const NetworkShape& network) {
  const auto root_tenths =
      static_cast<std::uint32_t>(square_root(std::int64_t{100} * network.tables_per_class));
  return network.weight_bits > 1 ? (root_tenths * 35 << network.weight_bits) / 100 : root_tenths;
}

std::uint32_t choose_epochs(const DataShape& shape, const NetworkShape& network) {
  if (shape.task != Task::classify) return 1;
  // A small network of images is quick to train, and gains most from a longer run.
  const std::size_t longer = shape.has_images() && !network.slide.slides()
                                 ? std::clamp(100 / network.tables_per_class, 1U, 3U)
                                 : 1;
  const std::size_t epochs =
      std::clamp<std::size_t>(longer * recipe_for(shape, network).examples / shape.rows, 5, 400);
  // For pins to have time to move. Those of sliding tables are reviewed less often.
  const std::size_t fewest_examples = network.slide.slides() ? 100'000 : 20'000;
  return static_cast<std::uint32_t>(std::max(epochs, fewest_examples / shape.rows));
}

/// Threads share out work twice a batch, so each needs enough tables to be worth the wait.
unsigned choose_threads(std::uint32_t tables_per_class, const TrainOptions& options) {
  constexpr std::uint32_t least_tables = 15;
  const unsigned worthwhile = std::clamp(tables_per_class / least_tables, 1U, available_threads());
  return std::min(options.threads.value_or(worthwhile), tables_per_class);
}

Noise choose_noise(const DataShape& shape, bool slides, const TrainOptions& options) {
  if (!shape.has_images()) return {.nudges_in_256 = shape.is_lopsided ? 24U : 56U};
  if (shape.is_spectrogram) return {};
  return {.shift_pixels = options.shift,
          .blot_pixels = std::min(shape.image.width, shape.image.height) / (slides ? 8 : 6),
          .mirrors = options.mirror};
}

}  // namespace

double allowed::rate(std::string_view text, std::string_view setting) {
  const double rate = parse_number(text).value_or(0);
  if (rate >= 1e-5 && rate <= 0.5) return rate;
  throw InputError("{} must be a fraction from 0.00001 to 0.5, such as 0.01 for 1 %, not {}.",
                   setting, in_quotes(text));
}

double allowed::per_hour(std::string_view text, std::string_view setting) {
  const double rate =
      text.ends_with("/h") ? parse_number(trimmed(text.substr(0, text.size() - 2))).value_or(0) : 0;
  if (rate >= 1e-4 && rate <= 3600) return rate;
  throw InputError(
      "for events, {} is so many an hour, from 0.0001/h to 3600/h, such as 1/h, and not {}.",
      setting, in_quotes(text));
}

double allowed::seconds(std::string_view text, std::string_view setting) {
  const bool in_ms = text.ends_with("ms");
  const std::string_view number = text.substr(0, text.size() - (in_ms                 ? 2
                                                                : text.ends_with('s') ? 1
                                                                                      : 0));
  const double seconds = parse_number(trimmed(number)).value_or(-1) / (in_ms ? 1000 : 1);
  if (seconds >= 0 && seconds <= 3600) return seconds;
  throw InputError("{} must be a time of up to an hour, such as 2s or 250ms, not {}.", setting,
                   in_quotes(text));
}

Slide plan_slide(const DataShape& shape, unsigned side) {
  const ImageShape image = shape.image;
  return {static_cast<std::uint16_t>(image.width), static_cast<std::uint16_t>(image.height),
          static_cast<std::uint8_t>(std::min(side, image.width)),
          static_cast<std::uint8_t>(shape.is_spectrogram ? 1 : std::min(side, image.height))};
}

unsigned plan_planes(const TrainOptions& options) {
  // On a board, each plane takes a byte of RAM for every pixel, or lines of flip-flops.
  return options.bits.value_or(options.budget && !options.searches() ? 5 : 11);
}

unsigned plan_thresholds(const DataShape& shape, const TrainOptions& options) {
  if (options.bits) return *options.bits;
  // Wide data gets fewer, so that a pin can still weigh many features. On a board, each bit that
  // is used also takes a flip-flop or a byte of RAM.
  const std::size_t bit_budget = options.budget && !options.searches() ? 1U << 10 : 1U << 14;
  return static_cast<unsigned>(
      std::clamp<std::size_t>(bit_budget / shape.features, 1, recipe_for(shape, {}).thresholds));
}

std::uint32_t plan_tables_per_class(const DataShape& shape, bool wide,
                                    const TrainOptions& options) {
  const auto classes = static_cast<std::uint32_t>(shape.classes);
  if (options.tables) return *options.tables / (wide ? 1 : classes);
  if (shape.task == Task::anomaly) return wide ? 1000 : 2000;
  if (shape.task == Task::regress) return 256;
  if (shape.has_images()) return wide ? 400 : 200;
  const auto root = static_cast<std::uint32_t>(square_root(static_cast<std::int64_t>(shape.rows)));
  if (wide) return std::clamp(std::min(3 * root, 6000 / classes), 50U, 200U);
  constexpr std::uint32_t plenty = 12'000;
  return std::clamp(std::min(6 * root, plenty / classes), 100U, 400U);
}

unsigned plan_counter_bits(unsigned weight_bits, const TrainOptions& options) {
  // An entry that four normal rows have met is no longer strange. Wider counters wait for more.
  if (options.task == Task::anomaly)
    return options.counter_bits.value_or(std::max(weight_bits, 3U));
  const unsigned narrow = std::min(std::max(4U, weight_bits + 2), limits::max_counter_bits);
  return options.counter_bits.value_or(options.fit_learner ? narrow : limits::max_counter_bits);
}

unsigned plan_weight_bits(const TrainOptions& options) {
  const unsigned usual = options.task == Task::regress ? 8 : options.task == Task::anomaly ? 2 : 3;
  return options.weight_bits.value_or(std::min(usual, options.counter_bits.value_or(usual)));
}

NetworkShape plan_network(const DataShape& shape, const FittedEncoder& encoder,
                          const TrainOptions& options) {
  const bool wide = options.is_wide();
  const bool classifies = shape.task == Task::classify;
  NetworkShape network{
      .weight_bits = wide ? plan_weight_bits(options) : 0,
      .fan_in = options.fan_in.value_or(wide && classifies ? 5 : limits::max_fan_in),
      .tables_per_class = plan_tables_per_class(shape, wide, options),
      .slide = options.slides() ? plan_slide(shape, options.slide.value()) : Slide{}};
  if (!options.budget) return network;

  if (options.fpga() != nullptr && !options.fit_learner && !options.fan_in &&
      shape.task != Task::anomaly)
    network.fan_in = lut_inputs(options.fabric());
  const Footprint footprint = encoder.footprint(shape.classes);
  network.tables_per_class = fit_tables_per_class(footprint.with(network), options);
  if (network.tables_per_class == 0) refuse_board(*options.budget, footprint);
  return network;
}

TrainingPlan plan_training(const DataShape& shape, std::size_t input_bits,
                           const NetworkShape& network, const TrainOptions& options) {
  const Recipe recipe = recipe_for(shape, network);
  const std::uint32_t spread = spread_tenths(network);
  // A wide table's pins serve every class, so they have one set of credits and one review.
  const std::size_t reviews = network.is_wide() ? 1 : shape.classes;
  const std::size_t pins = reviews * network.tables_per_class * network.fan_in;
  const std::uint32_t sixths = network.is_wide() ? 6 : network.fan_in;

  TrainingPlan plan{network};
  plan.counter_bits = plan_counter_bits(network.weight_bits, options);
  plan.epochs = options.epochs.value_or(choose_epochs(shape, network));
  plan.training_margin = spread * recipe.margin * sixths / 6000;
  plan.temperature_tenths = std::max(1U, spread * recipe.temperature * sixths / 600);
  plan.noise = choose_noise(shape, network.slide.slides(), options);
  plan.balanced = options.balanced.value_or(false);
  plan.batch_size =
      std::min(network.slide.slides() ? 2 * widest_batch : widest_batch,
               recipe.batch_rows_per_class * static_cast<std::uint32_t>(shape.classes));
  plan.max_candidates = static_cast<std::uint32_t>(
      std::min(max_candidates, max_credit_bytes / sizeof(std::int16_t) / pins));
  plan.review_period = static_cast<std::uint32_t>(
      std::clamp<std::size_t>(max_lesson_bytes / (reviews * input_bits), 1, 96));
  plan.move_lead = recipe.move_lead;
  plan.wiring_percent = recipe.wiring_percent;
  plan.seeks_promising_bits = !shape.has_images();
  plan.meets_strangers = options.unknown_rate && !shape.has_images() && shape.features > 1;
  plan.threads = choose_threads(network.tables_per_class, options);
  plan.device_margin = options.margin.value_or(
      std::max(1U, network.slide.slides() ? plan.training_margin * 7 / 10 : spread * 9 / 100));
  return plan;
}

}  // namespace polycirc::host
