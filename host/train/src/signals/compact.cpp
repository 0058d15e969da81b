#include "entrants.hpp"

#include "../choice.hpp"
#include "measured.hpp"
#include "train/costs.hpp"
#include "watched.hpp"

namespace polycirc::host {
namespace {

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

Job job_with_bits(const SignalJob& job, const Bank& bank, const Dataset& data,
                  std::vector<Yardstick> yardsticks = {}) {
  Job coded = job_for_codes(job, bank, data.rows);
  coded.encoder.yardsticks = std::move(yardsticks);
  if (!bank.is_grid())
    coded.encoder = refit_encoder(coded.encoder, data, plan_thresholds(coded.shape, job.options));
  return coded;
}

/// Under a budget, as many small tables as fit.
Candidate usual_shape(const Job& job, const Dataset& data) {
  const TrainOptions& options = job.options;
  if (!options.searches() || options.slides()) return plan_candidate(job, data);
  const bool wide = options.may_be_wide();
  NetworkShape network{.weight_bits = wide ? plan_weight_bits(options) : 0,
                       .fan_in = options.fan_in.value_or(4),
                       .tables_per_class = plan_tables_per_class(job.shape, wide, options)};
  network.tables_per_class = std::max(
      1U, fit_tables_per_class(job.encoder.footprint(job.classes.size()).with(network), options));
  return candidate_for(job, network);
}

}  // namespace

std::vector<std::uint32_t> Compact::measures_to_keep(std::span<const std::uint32_t> rows) const {
  if (measured.bank.is_grid()) return numbers_below(measured.bank.measures.size());
  const TrainOptions& options = job_.options;
  std::size_t most = options.task == Task::anomaly ? 32 : 128;
  if (options.tables)
    most = std::clamp<std::size_t>(*options.tables / (options.is_wide() ? 1 : 6), 4, 256);
  return choose_measures(job_, measured, rows, shape_ ? shape_->tables_per_class : most);
}

Trial Compact::try_on(const Split& rows, const Effort& effort) const {
  const std::vector<std::uint32_t> kept = measures_to_keep(rows.training);
  const Dataset data = as_columns(job_, measured, kept);
  const Job coded = job_with_bits(job_, measured.bank.select(kept), data);
  const Candidate candidate = chosen_  ? *chosen_
                              : shape_ ? candidate_for(coded, *shape_)
                                       : usual_shape(coded, data);
  return run_trial(coded, data, candidate, rows, effort);
}

Training Compact::train(const Contest& contest, const std::optional<Trial>& /*trial*/) {
  const SignalJob& job = job_;
  const std::span<const Split> splits = contest.splits();
  const Bank bank = measured.bank.select(measures_to_keep(measured.all_rows()));
  // Enough for a few copies, and no more than fit in memory as columns, with those of two trials.
  const std::size_t shrink = 1 + bank.measures.size() / 384;
  std::optional<Measured> few(
      std::in_place, job, bank,
      std::clamp<std::size_t>(job.labels.size(), 24'000 / shrink, 150'000 / shrink));
  note_if_sampled(job, *few);
  Dataset data = as_columns(job, *few, numbers_below(bank.measures.size()));
  const std::vector<Split> row_splits = few->rows_of(splits);
  Job coded = job_with_bits(
      job, bank, data,
      job.options.task == Task::anomaly ? yardsticks_of(*few) : std::vector<Yardstick>());
  FittedRanges ranges =
      fit_ranges(coded.encoder.watches, few->codes.as_rows(), row_splits, job.options);
  coded.shape.share_out_of_range = ranges.share_outside;
  few.reset();

  const Choice choice =
      shape_ ? Choice{candidate_for(coded, *shape_)} : choose_shape(coded, data, row_splits);
  Training training = train_as_chosen(coded, std::move(data), choice, row_splits);
  training.model = with_front_end(job, bank, *training.model, ranges);
  chosen_ = choice.candidate;
  std::optional<Trial> trial;
  if (job.options.task != Task::anomaly) {
    // A search sees measures that were chosen on all the rows, so its own figure would flatter.
    const Scoring scoring = contest.final_scoring();
    trial = contest.run(*this, job.options.searches() ? Scoring::all : scoring,
                        scoring == Scoring::all ? 1 : 3, "validating");
    training.validation = trial->card;
  }
  conclude(training, trial, std::move(ranges), job.options);
  return training;
}

}  // namespace polycirc::host
