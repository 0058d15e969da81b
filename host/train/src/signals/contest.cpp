#include "contest.hpp"

#include "corpus.hpp"
#include "support/error.hpp"

namespace polycirc::host {

Contest::Contest(const SignalJob& job)
    : job_(job), splits_(split_windows(job.corpus, job.options)) {}

Scoring Contest::final_scoring() const {
  const TrainOptions& options = job_.options;
  return options.validation_share || options.folds || options.unknown_rate ? Scoring::all
                                                                           : Scoring::enough;
}

Trial Contest::run(const Entrant& entrant, Scoring scoring, unsigned haste,
                   const std::string& title) const {
  const Measured& measured = entrant.measured;
  constexpr std::size_t enough_rows = 1500;
  std::vector<Split> dealt;
  std::size_t held = 0;
  for (const Split& split : splits_) {
    if (scoring != Scoring::all && held >= enough_rows && dealt.size() >= 2) break;
    held += measured.rows_of(split).held_out.size();
    Split rows = measured.rows_of(split, scoring == Scoring::copies_too);
    if (!rows.training.empty() && !rows.held_out.empty()) dealt.push_back(std::move(rows));
  }
  if (dealt.empty()) {
    throw InputError(
        "the groups of {} are too uneven to validate on. Change --group or --validate.",
        job_.corpus.examples.source);
  }
  const auto on_split = [&](std::size_t split, unsigned threads) {
    return entrant.try_on(dealt[split], {haste, threads});
  };
  return sum_trials(dealt.size(), dealt.size(), job_.options.thread_count(), title, on_split)
      .front();
}

double Contest::merit(const Trial& result) const {
  return result.card.merit(job_.options.balanced.value_or(false));
}

double Contest::errors(const Trial& result) const {
  return static_cast<double>(result.card.rows()) * (1 - merit(result));
}

bool Contest::is_clearly_better(const Trial& one, const Trial& other, double least) const {
  return host::is_clearly_better(one, other, job_.options, least);
}

}  // namespace polycirc::host
