#include "trials.hpp"

#include <mutex>

#include "model/examples.hpp"
#include "model/lockstep.hpp"
#include "share_out.hpp"

namespace polycirc::host {

Confusion run_trial(const Job& job, const Dataset& data, const Candidate& candidate,
                    const Split& split, unsigned haste, unsigned threads) {
  const Quiet quiet;
  Dataset rows = data.select(split.training);
  const FittedEncoder encoder = refit_encoder(job.encoder, rows, candidate.thresholds);
  DataShape shape = job.shape;
  shape.rows = rows.rows;
  TrainingPlan plan = plan_training(shape, encoder.bits.size(), candidate.network, job.options);
  plan.epochs = (plan.epochs + haste - 1) / haste;
  plan.threads = std::min(plan.threads, threads);
  const StoredModel model = run_plan(job, std::move(rows), encoder, plan).model;
  return score_on_host(*model, code_examples(*model, data.select(split.held_out), LabelUse::score));
}

std::vector<Confusion> run_trials(const Job& job, const Dataset& data,
                                  std::span<const Candidate> candidates,
                                  std::span<const Split> splits, unsigned haste,
                                  const std::string& title) {
  const std::size_t count = candidates.size() * splits.size();
  const unsigned threads = job.options.threads.value_or(available_threads());
  std::vector<Confusion> results(candidates.size(), Confusion(job.classes.size()));
  std::mutex adding;
  Progress progress(title, count);
  const auto threads_each = static_cast<unsigned>(threads / std::min<std::size_t>(threads, count));
  share_out(count, threads, progress, [&](std::size_t trial) {
    const Confusion result = run_trial(job, data, candidates[trial / splits.size()],
                                       splits[trial % splits.size()], haste, threads_each);
    const std::scoped_lock lock(adding);
    results[trial / splits.size()] += result;
  });
  return results;
}

}  // namespace polycirc::host
