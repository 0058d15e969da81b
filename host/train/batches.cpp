#include "host/train/batches.hpp"

#include <algorithm>
#include <array>

#include "host/support/error.hpp"
#include "host/support/progress.hpp"
#include "host/support/team.hpp"
#include "host/train/promising_bits.hpp"
#include "host/train/sampler.hpp"
#include "polycirc/bits/operations.hpp"
#include "polycirc/models/batch_classifier.hpp"

namespace polycirc::host {
namespace {

/// A mini-batch's inputs, both ways that they are needed.
class BatchInputs {
 public:
  BatchInputs(std::size_t size, std::size_t bits)
      : bits_(bits),
        stride_(words_for(bits + ExampleSource::overrun_bytes) * word_bits),
        bytes_(size * stride_),
        words_(size * words_for(bits)) {}

  [[nodiscard]] std::span<std::uint8_t> bytes(std::size_t example) {
    return {&bytes_[example * stride_], bits_};
  }
  [[nodiscard]] BitMatrix packed(std::size_t count) { return {words_, count, bits_}; }

 private:
  std::size_t bits_;
  std::size_t stride_;
  std::vector<std::uint8_t> bytes_;
  std::vector<Word> words_;
};

/// What the threads hand to one another.
struct Exchange {
  /// One is filled while a slower thread may still be learning from the other.
  std::array<BatchInputs, 2> inputs;
  /// For each thread, the votes of its tables.
  std::vector<std::vector<std::uint32_t>> votes;
};

/// One thread's part. Each draws the same rows and runs the same loss, which is cheaper than
/// meeting once more, and then changes only its own tables.
class Worker {
 public:
  Worker(const TrainingRun& run, WiringOptimiser& optimiser, Exchange& exchange, Team& team,
         unsigned index)
      : run_(run),
        exchange_(exchange),
        team_(team),
        index_(index),
        optimiser_(optimiser),
        memory_(BatchClassifier::bytes_needed(optimiser.get())),
        classifier_(expect(BatchClassifier::create(optimiser.get(), run.kernel, memory_))),
        random_(run.seed),
        sampler_(run.labels, run.classes, run.plan.balanced, random_.next()),
        loss_({run.plan.training_margin, run.plan.temperature_tenths, random_.next()}) {
    for (std::size_t example = 0; example < run.plan.batch_size; ++example) {
      for (const unsigned doublings : sampler_.doublings()) {
        head_starts_.push_back(doublings * run.plan.temperature_tenths / 10);
      }
    }
  }

  /// Only the first thread touches `curve`.
  void work(std::vector<CurvePoint>& curve) {
    constexpr std::uint64_t curve_points = 50;
    const std::uint64_t total = std::uint64_t{run_.plan.epochs} * run_.labels.size();
    std::optional<Progress> progress;
    if (index_ == 0) progress.emplace("training", total);
    std::string detail;
    for (std::uint64_t done = 0, batch = 0; done < total; done += rows_.size(), ++batch) {
      rows_.resize(std::min<std::uint64_t>(run_.plan.batch_size, total - done));
      optimiser_.set_step(static_cast<int>((total - done) * WiringOptimiser::full_step / total) +
                          1);
      if (100 * done >= run_.plan.wiring_percent * total) optimiser_.freeze_wiring();

      BatchInputs& inputs = exchange_.inputs[batch % 2];
      make_examples(inputs);
      team_.meet();
      score(inputs);
      team_.meet();
      learn(inputs);

      if (!progress) continue;
      const std::uint64_t seen = done + rows_.size() - (curve.empty() ? 0 : curve.back().examples);
      if (seen >= total / curve_points) {
        curve.push_back({done + rows_.size(), static_cast<double>(std::exchange(right_, 0)) /
                                                  static_cast<double>(seen)});
        detail = fmt::format("{:.2f} % right while learning", 100 * curve.back().accuracy);
      }
      progress->update(done, detail);
    }
  }

 private:
  void make_examples(BatchInputs& inputs) {
    for (std::uint32_t& row : rows_) row = sampler_.next();
    const std::uint64_t batch_seed = random_.next();
    const auto [first, end] = team_.share(rows_.size(), index_);
    constexpr std::size_t ahead = 3;
    for (std::size_t i = first; i < end; ++i) {
      if (i + ahead < end) run_.examples.prefetch(rows_[i + ahead]);
      Random noise(batch_seed + i);
      run_.examples.write(rows_[i], noise, inputs.bytes(i).data(), scratch_);
      expect(pack(run_.kernel, inputs.bytes(i), inputs.packed(rows_.size())[i]));
    }
  }

  void score(BatchInputs& inputs) {
    std::vector<std::uint32_t>& votes = exchange_.votes[index_];
    votes.resize(rows_.size() * run_.classes);
    expect(classifier_.score(optimiser_.get(), inputs.packed(rows_.size()), votes));
  }

  void learn(BatchInputs& inputs) {
    scores_ = head_starts_;
    for (const std::vector<std::uint32_t>& votes : exchange_.votes) {
      std::transform(votes.begin(), votes.end(), scores_.begin(), scores_.begin(), std::plus());
    }
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const Scores scores(&scores_[i * run_.classes], run_.classes);
      const std::uint32_t label = run_.labels[rows_[i]];
      if (index_ == 0 && winner(scores) == label) ++right_;
      optimiser_.put({optimiser_.get(), inputs.bytes(i), loss_.put(scores, label)});
    }
  }

  const TrainingRun& run_;
  Exchange& exchange_;
  Team& team_;
  unsigned index_;

  WiringOptimiser& optimiser_;
  HeapArena memory_;
  BatchClassifier classifier_;
  Random random_;
  Sampler sampler_;
  SampledSoftmaxLoss loss_;
  std::vector<std::uint32_t> head_starts_;  // the votes that make up for a class's extra draws

  std::vector<std::uint32_t> rows_;  // of the batch in hand
  std::vector<std::uint32_t> scores_;
  std::vector<std::uint8_t> scratch_;
  std::uint64_t right_ = 0;
};

}  // namespace

NetworkSlice::NetworkSlice(const WiringOptimiser::Settings& settings, Kernel kernel)
    : memory(expect(WiringOptimiser::bytes_needed(settings))),
      optimiser(expect(WiringOptimiser::create(settings, kernel, memory))) {}

TrainedNetwork run_batches(const TrainingRun& run) {
  const TrainingPlan& plan = run.plan;
  const BatchInputs inputs(plan.batch_size, run.input_bits);
  Exchange exchange{{inputs, inputs}, std::vector<std::vector<std::uint32_t>>(plan.threads)};
  const std::vector<std::uint32_t> promising =
      plan.seeks_promising_bits ? find_promising_bits(run) : std::vector<std::uint32_t>();
  NetworkSlices slices(plan.threads);
  std::vector<CurvePoint> curve;
  Team::run(plan.threads, [&](Team& team, unsigned index) {
    const auto [first, end] = team.share(plan.tables_per_class, index);
    const WiringOptimiser::Settings settings{
        .input_bits = run.input_bits,
        .classes = run.classes,
        .tables_per_class = static_cast<std::uint32_t>(end - first),
        .fan_in = plan.fan_in,
        .seed = ~run.seed,
        .first_table = static_cast<std::uint32_t>(first),
        .max_candidates = plan.max_candidates,
        .review_period = plan.review_period,
        .move_lead = plan.move_lead,
        .promising_bits = promising};
    slices[index] = std::make_unique<NetworkSlice>(settings, run.kernel);
    Worker(run, slices[index]->optimiser, exchange, team, index).work(curve);
  });
  return {std::move(slices), std::move(curve)};
}

}  // namespace polycirc::host
