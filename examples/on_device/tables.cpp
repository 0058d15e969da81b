// Trains a table network from scratch, wiring and all, on a Cortex-M0 with 16 KiB of RAM.

#include <array>

#include "firmware/print.hpp"
#include "firmware/runtime.hpp"
#include "iris.hpp"
#include "polycirc/models/wiring_optimiser.hpp"

namespace polycirc::firmware {
namespace {

constexpr std::uint32_t thresholds = 16;
using Bits = std::array<std::uint8_t, std::size_t{features} * thresholds>;

/// Each measurement against 16 thresholds, evenly spaced up to its full scale.
Bits encode(std::uint32_t flower) {
  constexpr std::array<std::uint32_t, features> full_scale = {80, 48, 72, 32};
  Bits bits{};
  for (std::uint32_t i = 0; i < bits.size(); ++i) {
    const std::uint32_t reading = measurement(flower, i / thresholds);
    bits[i] = reading * thresholds > i % thresholds * full_scale[i / thresholds] ? 1 : 0;
  }
  return bits;
}

void report(std::string_view when, TableTrainer& trainer) {
  std::uint32_t right = 0;
  for (std::uint32_t flower = 0; flower < flowers; ++flower) {
    if (is_held_out(flower) && trainer.predict(encode(flower)) == species(flower)) ++right;
  }
  print(when);
  print(right);
  print(" of 30 held-out flowers right\n");
}

}  // namespace

void run(std::span<std::byte> free_memory) {
  Arena arena(free_memory);
  const auto optimiser = WiringOptimiser::create({.input_bits = features * thresholds,
                                                  .classes = 3,
                                                  .tables_per_class = 5,
                                                  .fan_in = 4,
                                                  .review_period = 12},
                                                 Kernel::best(), arena);
  if (!optimiser) {
    print("The network does not fit.\nUse fewer tables, or a shorter review period.\n");
    for (;;) platform::receive();
  }
  std::array<std::uint32_t, 3> scores{};
  TableTrainer trainer(*optimiser, TableLens(scores),
                       SampledSoftmaxLoss({.margin = 2, .temperature_tenths = 7}));
  report("before training: ", trainer);

  constexpr std::uint32_t steps = 20'000;
  Random random(1);
  for (std::uint32_t step = 0; step < steps; ++step) {
    if (step == steps * 4 / 5) trainer.optimiser().freeze_wiring();
    const std::uint32_t flower = random.below(flowers);
    if (!is_held_out(flower)) trainer.step(encode(flower), species(flower));
  }
  report("after training: ", trainer);
  for (;;) platform::receive();
}

}  // namespace polycirc::firmware
