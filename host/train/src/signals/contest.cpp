#include "contest.hpp"

#include <mutex>

#include "../share_out.hpp"
#include "folds.hpp"
#include "support/error.hpp"

namespace polycirc::host {

Contest::Contest(const SignalJob& job)
    : job_(job),
      splits_(split_windows(job.corpus, job.options)),
      threads_(job.options.threads.value_or(available_threads())) {}

Confusion Contest::run(const Measured& measured, Scoring scoring, const std::string& title,
                       const Trial& trial) const {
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
  Confusion total(job_.classes.size());
  std::mutex adding;
  Progress progress(title, dealt.size());
  share_out(dealt.size(), threads_, progress, [&](std::size_t i) {
    const Confusion result =
        trial(dealt[i], std::max(1U, threads_ / static_cast<unsigned>(dealt.size())));
    const std::scoped_lock lock(adding);
    total += result;
  });
  return total;
}

double Contest::merit(const Confusion& result) const {
  return job_.options.balanced.value_or(false) ? result.balanced_accuracy() : result.accuracy();
}

}  // namespace polycirc::host
