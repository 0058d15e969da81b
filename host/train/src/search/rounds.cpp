#include "trials.hpp"

#include <cmath>

#include "support/text.hpp"

namespace polycirc::host {
namespace {

/// The standard error of a candidate's mean merit, once what each split does to all is taken out.
/// `merits` has so many splits of each candidate in turn.
double spread_between_splits(std::span<const double> merits, std::size_t splits) {
  const std::size_t candidates = merits.size() / splits;
  if (candidates < 2 || splits < 2) return 0;
  std::vector<double> by_candidate(candidates);
  std::vector<double> by_split(splits);
  double mean = 0;
  for (std::size_t i = 0; i < merits.size(); ++i) {
    by_candidate[i / splits] += merits[i] / static_cast<double>(splits);
    by_split[i % splits] += merits[i] / static_cast<double>(candidates);
    mean += merits[i] / static_cast<double>(merits.size());
  }
  double squares = 0;
  for (std::size_t i = 0; i < merits.size(); ++i) {
    const double left = merits[i] - by_candidate[i / splits] - by_split[i % splits] + mean;
    squares += left * left;
  }
  return std::sqrt(squares / static_cast<double>((candidates - 1) * (splits - 1) * splits));
}

}  // namespace

Rounds::Results Rounds::run(std::span<const Candidate> candidates, unsigned haste,
                            std::size_t wanted_rows) {
  // The rows of one person or recording are alike, so a split of those says much less.
  const bool is_grouped = data_.groups || job_.encoder.before.framing;
  std::vector<const Split*> dealt;
  for (std::size_t rows = 0; (is_grouped || rows < wanted_rows) && dealt.size() < splits_.size();)
    rows += dealt.emplace_back(&splits_[next_++ % splits_.size()])->held_out.size();
  TrainOptions options = job_.options;
  options.seed = seeds_.next();
  const Job job{options, job_.kernel, job_.shape, job_.classes, job_.encoder};
  // Images train for longer.
  const unsigned part = haste * (job.shape.has_images() ? 4 : 1);
  const bool balanced = options.balanced.value_or(false);

  std::vector<double> each(candidates.size() * dealt.size());
  Results results;
  results.trials = sum_trials(each.size(), dealt.size(), options.thread_count(),
                              "trying " + counted(candidates.size(), "shape"),
                              [&](std::size_t i, unsigned threads) {
                                Trial trial = run_trial(job, data_, candidates[i / dealt.size()],
                                                        *dealt[i % dealt.size()], {part, threads});
                                each[i] = trial.card.merit(balanced);
                                return trial;
                              });
  // As if one row in ten that the model will meet were strange.
  constexpr double weight_of_strangers = 0.1;
  for (const Trial& trial : results.trials) {
    results.merits.push_back(trial.card.merit(balanced));
    results.bonuses.push_back(weight_of_strangers *
                              share_of_strangers_declined(trial, options.unknown_rate.value_or(0)));
  }
  results.noise = spread_between_splits(each, dealt.size());
  return results;
}

}  // namespace polycirc::host
