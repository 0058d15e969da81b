#include "host/train/train.hpp"

#include <algorithm>
#include <numeric>

#include "host/features/classes.hpp"
#include "host/features/fit.hpp"
#include "host/model/packed_rows.hpp"
#include "host/support/interrupt.hpp"
#include "host/support/memory.hpp"
#include "host/support/progress.hpp"
#include "host/support/text.hpp"
#include "host/train/assemble.hpp"
#include "polycirc/models/wiring_optimiser.hpp"

namespace polycirc::host {
namespace {

PackedRows encode_all(const Dataset& data, const FittedEncoder& encoder) {
  const Rows rows = quantise(data, encoder.features);
  return {rows.view(), encoder.bits.size(), [&](Row row, std::span<std::uint8_t> bits) {
            throw_if_interrupted();
            for (std::size_t i = 0; i < bits.size(); ++i) bits[i] = encoder.bits[i](row) ? 1 : 0;
          }};
}

/// Noise keeps a table from relying on one threshold when the rows are few.
void flip_some(std::span<std::uint8_t> bits, std::uint32_t per_thousand, Random& random) {
  if (per_thousand == 0) return;
  const std::size_t flips = (bits.size() * per_thousand + random.below(1000)) / 1000;
  for (std::size_t i = 0; i < flips; ++i) {
    bits[random.below(static_cast<std::uint32_t>(bits.size()))] ^= 1U;
  }
}

void run_epochs(TableTrainer& trainer, ConstBitMatrix rows, std::span<const std::uint32_t> labels,
                const TrainingPlan& plan, Random& random) {
  const std::uint64_t total = std::uint64_t{plan.epochs} * rows.rows();
  Progress progress("training", total);
  std::vector<std::uint32_t> order(rows.rows());
  std::iota(order.begin(), order.end(), 0U);
  std::vector<std::uint8_t> bits(rows.columns());
  std::string detail;

  std::uint64_t done = 0;
  for (std::uint32_t epoch = 1; epoch <= plan.epochs; ++epoch) {
    random.shuffle(std::span(order));
    std::size_t right = 0;
    for (const std::uint32_t row : order) {
      trainer.optimiser().set_rate(
          static_cast<std::uint32_t>((total - done) * WiringOptimiser::full_rate / total));
      if (5 * done >= 4 * total) trainer.optimiser().freeze_wiring();
      expect(unpack(rows[row], bits));
      flip_some(bits, plan.flips_per_thousand, random);
      if (trainer.step(InputBits(bits), labels[row]) == labels[row]) ++right;
      if (++done % 64 == 0) progress.update(done, detail);
    }
    detail = fmt::format("epoch {} of {}: {:.2f} % right while learning", epoch, plan.epochs,
                         100.0 * static_cast<double>(right) / static_cast<double>(order.size()));
  }
}

}  // namespace

StoredModel train(Dataset data, const TrainOptions& options, Kernel kernel) {
  const std::vector<std::string> classes = fit_classes(data);
  const DataShape shape{data.rows, data.features.size(), classes.size(), has_pixels(data)};
  const FittedEncoder encoder = fit_encoder(data, plan_thresholds(shape, options));
  const TrainingPlan plan = plan_training(shape, encoder, options);
  const PackedRows rows = encode_all(data, encoder);
  data.features.clear();

  Random random(options.seed);
  const WiringOptimiser::Settings settings{
      .input_bits = static_cast<std::uint32_t>(encoder.bits.size()),
      .classes = static_cast<std::uint32_t>(classes.size()),
      .tables_per_class = plan.tables_per_class,
      .fan_in = plan.fan_in,
      .seed = random.next()};
  HeapArena arena(expect(WiringOptimiser::bytes_needed(settings)));
  std::vector<std::uint32_t> scores(classes.size());
  TableTrainer trainer(
      expect(WiringOptimiser::create(settings, kernel, arena)), TableLens(scores),
      SampledSoftmaxLoss({plan.training_margin, plan.temperature_tenths, random.next()}));

  note(fmt::format("Training {} on {} for {}.",
                   counted(trainer.optimiser().get().table_count(), "table"),
                   counted(encoder.bits.size(), "bit"), counted(plan.epochs, "epoch")));
  run_epochs(trainer, rows.view(), class_indices(*data.labels, classes), plan, random);

  return assemble_model(trainer.optimiser().entries(),
                        {.encoder = encoder,
                         .image_shape = data.image_shape,
                         .label_name = data.labels->column_name,
                         .classes = classes,
                         .counter_format = CounterFormat(plan.counter_bits),
                         .margin = plan.device_margin,
                         .keep_counters = options.keep_counters});
}

}  // namespace polycirc::host
