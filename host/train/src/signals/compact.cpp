#include "compact.hpp"

#include <numeric>

#include "../choice.hpp"
#include "selection.hpp"
#include "train/costs.hpp"

namespace polycirc::host {
namespace {

std::size_t most_measures(const SignalJob& job) {
  const TrainOptions& options = job.options;
  if (!options.tables) return options.task == Task::anomaly ? 32 : 128;
  return std::clamp<std::size_t>(options.is_wide() ? *options.tables : *options.tables / 6, 4, 256);
}

std::vector<std::uint32_t> every_measure(const Bank& bank) {
  std::vector<std::uint32_t> all(bank.measures.size());
  std::iota(all.begin(), all.end(), 0U);
  return all;
}

std::vector<std::uint32_t> measures_to_keep(const SignalJob& job, const Measured& measured,
                                            std::span<const std::uint32_t> rows) {
  return measured.bank.is_grid() ? every_measure(measured.bank)
                                 : choose_measures(job, measured, rows, most_measures(job));
}

Dataset as_columns(const SignalJob& job, const Measured& measured,
                   std::span<const std::uint32_t> chosen) {
  Dataset data;
  data.source = job.corpus.examples.source;
  data.rows = measured.codes.rows();
  data.image_shape = measured.bank.grid;
  data.labels = labels_for_codes(job, measured, measured.all_rows());
  for (const std::uint32_t m : chosen) {
    Column& column = data.features.emplace_back(std::string());
    for (std::size_t row = 0; row < data.rows; ++row) column.add_number(measured.codes[row][m]);
  }
  return data;
}

Job job_with_bits(const SignalJob& job, const Bank& bank, const Dataset& data) {
  Job coded = job_for_codes(job, bank, data.rows);
  if (!bank.is_grid())
    coded.encoder = refit_encoder(coded.encoder, data, plan_thresholds(coded.shape, job.options));
  return coded;
}

Candidate usual_shape(const Job& job, const Dataset& data) {
  const TrainOptions& options = job.options;
  if (!options.searches() || options.slides()) return plan_candidate(job, data);
  const bool wide = options.is_wide() || options.code_limits.any();
  NetworkShape network{.weight_bits = wide ? plan_weight_bits(options) : 0,
                       .fan_in = options.fan_in.value_or(4),
                       .tables_per_class = plan_tables_per_class(job.shape, wide, options)};
  network.tables_per_class = std::max(
      1U, fit_tables_per_class(job.encoder.footprint(job.classes.size()).with(network), options));
  return {network, plan_thresholds(job.shape, options)};
}

}  // namespace

Trial try_compact(const SignalJob& job, const Measured& measured, const Split& rows,
                  const std::optional<Candidate>& shape, unsigned haste, unsigned threads) {
  const std::vector<std::uint32_t> chosen = measures_to_keep(job, measured, rows.training);
  const Dataset data = as_columns(job, measured, chosen);
  const Job coded = job_with_bits(job, measured.bank.select(chosen), data);
  return run_trial(coded, data, shape ? *shape : usual_shape(coded, data), rows, haste, threads);
}

CompactTraining train_compact(const SignalJob& job, const Measured& measured,
                              std::span<const Split> splits) {
  const Bank bank = measured.bank.select(measures_to_keep(job, measured, measured.all_rows()));
  // Enough for a few copies, and no more than fit in memory as columns, with those of two trials.
  const std::size_t shrink = 1 + bank.measures.size() / 384;
  const Measured few(job, bank,
                     std::clamp<std::size_t>(job.labels.size(), 24'000 / shrink, 150'000 / shrink));
  note_if_sampled(job, few);
  Dataset data = as_columns(job, few, every_measure(bank));
  std::vector<Split> row_splits(splits.size());
  std::ranges::transform(splits, row_splits.begin(),
                         [&](const Split& split) { return few.rows_of(split); });

  Job coded = job_with_bits(job, bank, data);
  const Choice choice = choose_shape(coded, data, row_splits);
  Training training = train_as_chosen(coded, std::move(data), choice, row_splits);
  training.model = with_front_end(job, bank, *training.model);
  return {std::move(training), choice.candidate};
}

}  // namespace polycirc::host
