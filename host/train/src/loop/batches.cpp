#include "batches.hpp"

#include <algorithm>

#include "polycirc/bits/operations.hpp"
#include "polycirc/models/batch_classifier.hpp"
#include "sampler.hpp"
#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/team.hpp"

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

/// A mini-batch, and the change that each of its examples asks for.
struct Batch {
  BatchInputs inputs;
  std::vector<std::uint32_t> rows = {};
  std::uint64_t noise_seed = 0;
  std::vector<VoteChange> changes = {};
};

/// What goes with a slice of the network while it learns.
struct Station {
  Station(const TableNetwork& network, Kernel kernel)
      : memory(BatchClassifier::bytes_needed(network)),
        classifier(expect(BatchClassifier::create(network, kernel, memory))) {}

  HeapArena memory;
  BatchClassifier classifier;
  std::vector<std::uint32_t> votes;
  std::vector<std::uint8_t> scratch;
};

/// The team makes a batch's examples, scores them and learns them, a slice each. Drawing the rows
/// and the loss take random numbers in order, so they run between, on the caller's thread.
class Trainer {
 public:
  explicit Trainer(const TrainingRun& run)
      : run_(run),
        total_(std::uint64_t{run.plan.epochs} * run.labels.size()),
        team_(run.plan.threads),
        stations_(run.plan.threads),
        random_(run.seed),
        sampler_(run.labels, run.weights, run.classes, run.plan.balanced, random_.next()),
        loss_({run.plan.training_margin, run.plan.temperature_tenths, random_.next()}) {
    const std::vector<std::uint32_t> promising =
        run.plan.seeks_promising_bits ? find_promising_bits(run) : std::vector<std::uint32_t>();
    trained_.slices.resize(team_.size());
    team_.run([&](unsigned index) {
      trained_.slices[index] = slice_for(index, promising);
      stations_[index] = std::make_unique<Station>(trained_.slices[index]->network(), run.kernel);
    });
  }

  TrainedNetwork train() && {
    Progress progress("training", total_);
    Batch batch{BatchInputs(run_.plan.batch_size, run_.input_bits)};
    Batch next = batch;
    draw(batch, 0);
    team_.run([&](unsigned index) { make_examples(batch, index); });
    for (std::uint64_t done = 0; done < total_; std::swap(batch, next)) {
      team_.run([&](unsigned index) { score(batch, index); });
      judge(batch);
      draw(next, done + batch.rows.size());
      team_.run([&](unsigned index) {
        learn(batch, done, index);
        make_examples(next, index);
      });
      done += batch.rows.size();
      record(done);
      progress.update(done, detail_);
    }
    return std::move(trained_);
  }

 private:
  [[nodiscard]] std::unique_ptr<NetworkSlice> slice_for(
      unsigned index, std::span<const std::uint32_t> promising) const {
    const TrainingPlan& plan = run_.plan;
    const auto [first, end] = team_.share(plan.tables_per_class, index);
    if (plan.slide.slides()) {
      return std::make_unique<NetworkSlice>(
          SlidingOptimiser::Settings{.slide = plan.slide,
                                     .planes = run_.input_bits / plan.slide.plane_bits(),
                                     .classes = run_.classes,
                                     .tables_per_class = static_cast<std::uint32_t>(end - first),
                                     .fan_in = plan.fan_in,
                                     .seed = ~run_.seed,
                                     .first_table = static_cast<std::uint32_t>(first),
                                     .patch_side = patch_side,
                                     .reviewed_pins = 3,
                                     .move_lead = plan.move_lead},
          run_.kernel);
    }
    return std::make_unique<NetworkSlice>(
        WiringOptimiser::Settings{.input_bits = run_.input_bits,
                                  .classes = run_.classes,
                                  .tables_per_class = static_cast<std::uint32_t>(end - first),
                                  .fan_in = plan.fan_in,
                                  .seed = ~run_.seed,
                                  .first_table = static_cast<std::uint32_t>(first),
                                  .max_candidates = plan.max_candidates,
                                  .review_period = plan.review_period,
                                  .move_lead = plan.move_lead,
                                  .promising_bits = promising,
                                  .weight_bits = plan.weight_bits},
        run_.kernel);
  }

  void draw(Batch& batch, std::uint64_t done) {
    batch.rows.resize(std::min<std::uint64_t>(run_.plan.batch_size, total_ - done));
    for (std::uint32_t& row : batch.rows) row = sampler_.next();
    batch.noise_seed = random_.next();
  }

  void make_examples(Batch& batch, unsigned index) {
    const auto [first, end] = team_.share(batch.rows.size(), index);
    constexpr std::size_t ahead = 3;
    for (std::size_t i = first; i < end; ++i) {
      if (i + ahead < end) run_.examples.prefetch(batch.rows[i + ahead]);
      Random noise(batch.noise_seed + i);
      const std::uint32_t row = batch.rows[i];
      std::uint8_t* const bits = batch.inputs.bytes(i).data();
      if (is_stranger(i)) {
        run_.examples.write_mixture({row, row_of_another_class(run_.labels, row, noise)}, noise,
                                    bits);
      } else {
        run_.examples.write(row, noise, bits, stations_[index]->scratch);
      }
      expect(pack(run_.kernel, batch.inputs.bytes(i), batch.inputs.packed(batch.rows.size())[i]));
    }
  }

  void score(Batch& batch, unsigned index) {
    Station& station = *stations_[index];
    station.votes.resize(batch.rows.size() * run_.classes);
    expect(station.classifier.score(trained_.slices[index]->network(),
                                    batch.inputs.packed(batch.rows.size()), station.votes));
  }

  void judge(Batch& batch) {
    std::vector<std::uint32_t>& totals = stations_[0]->votes;
    for (const auto& station : std::span(stations_).subspan(1)) {
      std::ranges::transform(totals, station->votes, totals.begin(), std::plus());
    }
    batch.changes.clear();
    for (std::size_t i = 0; i < batch.rows.size(); ++i) {
      const std::span scores(&totals[i * run_.classes], run_.classes);
      // These votes make up for a class's extra draws.
      for (std::size_t c = 0; c < scores.size(); ++c)
        scores[c] += sampler_.doublings()[c] * run_.plan.temperature_tenths / 10;
      const std::uint32_t label = run_.labels[batch.rows[i]];
      if (!is_stranger(i)) ++judged_;
      if (!is_stranger(i) && winner(scores) == label) ++right_;
      batch.changes.push_back(
          run_.plan.meets_strangers
              ? change_beside_unknown(scores, is_stranger(i) ? run_.classes : label)
              : loss_.put(scores, label));
    }
  }

  [[nodiscard]] bool is_stranger(std::size_t example) const {
    return run_.plan.meets_strangers && example % 4 == 3;
  }

  /// "Unknown" competes as one more class, whose score never moves. So a real row's class has to
  /// pass that score, and every class has to stay below it for a stranger.
  VoteChange change_beside_unknown(Scores scores, std::uint32_t label) {
    const TrainingPlan& plan = run_.plan;
    const std::uint32_t highest =
        plan.tables_per_class * ((1U << std::max(1U, plan.weight_bits)) - 1);
    with_unknown_.assign(scores.begin(), scores.end());
    with_unknown_.push_back(highest * 13 / 20);
    const auto real = [&](std::uint32_t c) { return c == run_.classes ? VoteChange::nobody : c; };
    const VoteChange change = loss_.put(with_unknown_, label);
    return {real(change.raised), real(change.lowered)};
  }

  void learn(Batch& batch, std::uint64_t done, unsigned index) {
    std::visit(
        [&](auto& optimiser) {
          optimiser.set_step(
              static_cast<int>((total_ - done) * WiringOptimiser::full_step / total_) + 1);
          if (100 * done >= run_.plan.wiring_percent * total_) optimiser.freeze_wiring();
          for (std::size_t i = 0; i < batch.rows.size(); ++i) {
            optimiser.put({optimiser.get(), batch.inputs.bytes(i), batch.changes[i]});
          }
        },
        trained_.slices[index]->optimiser);
  }

  void record(std::uint64_t done) {
    constexpr std::uint64_t curve_points = 50;
    const std::uint64_t seen = done - (trained_.curve.empty() ? 0 : trained_.curve.back().examples);
    if (seen < total_ / curve_points) return;
    trained_.curve.push_back({done, static_cast<double>(std::exchange(right_, 0)) /
                                        static_cast<double>(std::exchange(judged_, 0))});
    detail_ = fmt::format("{:.2f} % right while learning", 100 * trained_.curve.back().accuracy);
  }

  const TrainingRun& run_;
  std::uint64_t total_;
  Team team_;
  TrainedNetwork trained_;
  std::vector<std::unique_ptr<Station>> stations_;
  Random random_;
  Sampler sampler_;
  SampledSoftmaxLoss loss_;
  std::vector<std::uint32_t> with_unknown_;
  /// Of the real examples since the curve's last point.
  std::uint64_t judged_ = 0;
  std::uint64_t right_ = 0;
  std::string detail_;
};

}  // namespace

NetworkSlice::NetworkSlice(const WiringOptimiser::Settings& settings, Kernel kernel)
    : memory(expect(WiringOptimiser::bytes_needed(settings))),
      optimiser(expect(WiringOptimiser::create(settings, kernel, memory))) {}

NetworkSlice::NetworkSlice(const SlidingOptimiser::Settings& settings, Kernel kernel)
    : memory(expect(SlidingOptimiser::bytes_needed(settings))),
      optimiser(expect(SlidingOptimiser::create(settings, kernel, memory))) {}

const TableNetwork& NetworkSlice::network() const {
  return *std::visit([](const auto& own) { return &own.get(); }, optimiser);
}

std::span<const std::int16_t> NetworkSlice::counters() const {
  return std::visit([](const auto& own) { return own.counters(); }, optimiser);
}

TrainedNetwork run_batches(const TrainingRun& run) {
  return Trainer(run).train();
}

}  // namespace polycirc::host
