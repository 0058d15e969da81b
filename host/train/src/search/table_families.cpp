// The families of plain, wide and sliding tables.

#include "../choice.hpp"
#include "../loop/batches.hpp"
#include "../one_score/one_score.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "train/costs.hpp"

namespace polycirc::host {
namespace {

class TableFamily : public ModelFamily {
 public:
  /// A poorer sort is worth a trial only if it buys clearly more tables.
  [[nodiscard]] bool outclasses(const Candidate& richer, const Candidate& poorer) const override {
    const NetworkShape& a = richer.network;
    const NetworkShape& b = poorer.network;
    const unsigned tenths = b.fan_in < 4 && a.fan_in > b.fan_in ? 14 + 6 * (3 - b.fan_in) : 11;
    return a.slide == b.slide && a.weight_bits >= b.weight_bits && a.fan_in >= b.fan_in &&
           richer.thresholds >= poorer.thresholds &&
           10 * b.tables_per_class < tenths * a.tables_per_class;
  }

  [[nodiscard]] FittedEncoder encoder_for(const Job& job, const Dataset& data,
                                          const Candidate& candidate) const override {
    const bool is_fitted = data.rows == job.shape.rows &&
                           candidate.thresholds == plan_thresholds(job.shape, job.options);
    return is_fitted ? job.encoder : refit_encoder(job.encoder, data, candidate.thresholds);
  }

  [[nodiscard]] Training train(const Job& whole, Dataset data, const Candidate& candidate,
                               const Effort& effort) const override {
    const Job job{whole.options, whole.kernel, whole.shape, whole.classes,
                  encoder_for(whole, data, candidate)};
    DataShape shape = job.shape;
    shape.rows = data.rows;
    TrainingPlan plan =
        plan_training(shape, job.encoder.bit_count(), candidate.network, job.options);
    plan.epochs = (plan.epochs + effort.haste - 1) / effort.haste;
    plan.threads = std::min(plan.threads, effort.threads);
    const bool counts = job.options.task == Task::anomaly;
    note(fmt::format(
        "Training {} on {}{}.",
        counted(plan.tables_per_class * (plan.is_wide() ? 1 : job.classes.size()), plan.noun()),
        counted(job.encoder.bit_count(), "bit"),
        counts ? "" : " for " + counted(plan.epochs, "epoch")));
    if (counts) return train_on_normal_rows(job, data, plan, effort.splits);
    if (job.options.task == Task::regress) return train_on_targets(job, data, plan);
    const auto examples =
        (shape.has_images() ? image_examples : feature_examples)(data, job.encoder, plan.noise);
    return train_classifier(job, *examples, data.labels.value(), plan);
  }

 protected:
  /// That shape with each fan-in, unless the target cannot have it.
  void add(const Job& job, NetworkShape network, unsigned thresholds, unsigned least_fan_in,
           std::vector<Candidate>& all) const {
    const std::optional<unsigned> asked = job.options.fan_in;
    if (plan_tables_per_class(job.shape, network.is_wide(), job.options) == 0 ||
        !obstacle_to(network, job.classes.size(), job.options).empty())
      return;
    network.tables_per_class = 1;
    for (network.fan_in = asked.value_or(limits::max_fan_in);
         network.fan_in >= asked.value_or(least_fan_in); --network.fan_in)
      all.push_back({this, network, thresholds});
  }

  /// For tables that stay put, with weights of each of these widths.
  [[nodiscard]] std::vector<Candidate> with_thresholds(const Job& job,
                                                       std::span<const unsigned> widths) const {
    std::vector<Candidate> all;
    if (job.options.slides()) return all;
    for (unsigned each = plan_thresholds(job.shape, job.options); each > 0;
         each = job.options.bits ? 0 : each / 2) {
      for (const unsigned width : widths) add(job, {width}, each, limits::min_fan_in, all);
    }
    return all;
  }
};

class PlainFamily : public TableFamily {
 public:
  [[nodiscard]] std::vector<Candidate> candidates(const Job& job) const override {
    return job.options.is_wide() ? std::vector<Candidate>() : with_thresholds(job, std::array{0U});
  }
};

class WideFamily : public TableFamily {
 public:
  [[nodiscard]] std::vector<Candidate> candidates(const Job& job) const override {
    const TrainOptions& options = job.options;
    // In logic, a wide table costs as much as a plain one for each class, and does less.
    if (!options.may_be_wide()) return {};
    std::vector<unsigned> widths = {4, 3, 2, 1};
    if (options.task == Task::regress) widths = {8, 6, 4, 2};
    if (options.task == Task::anomaly) widths = {2};
    if (options.weight_bits) widths = {*options.weight_bits};
    std::erase_if(widths,
                  [&](unsigned bits) { return bits > options.counter_bits.value_or(bits); });
    return with_thresholds(job, widths);
  }

  /// More pins can overfit, so the fan-in is always put to the test down to 4.
  [[nodiscard]] bool outclasses(const Candidate& richer, const Candidate& poorer) const override {
    return (poorer.network.fan_in < 4 || poorer.network.fan_in == richer.network.fan_in) &&
           TableFamily::outclasses(richer, poorer);
  }
};

class SlidingFamily : public TableFamily {
 public:
  [[nodiscard]] std::vector<Candidate> candidates(const Job& job) const override {
    const TrainOptions& options = job.options;
    std::vector<Candidate> all;
    if (!options.slides() && !may_try(job)) return all;
    for (const unsigned planes :
         options.bits ? std::vector{*options.bits} : std::vector{11U, 5U, 3U, 1U}) {
      if (!options.slides() && planes * job.shape.features > limits::input_bits) continue;
      for (const unsigned side : sides(job))
        add(job, {.slide = plan_slide(job.shape, side)}, planes, 4, all);
    }
    return all;
  }

  [[nodiscard]] FittedEncoder encoder_for(const Job& job, const Dataset& data,
                                          const Candidate& candidate) const override {
    return fit_planes(job.encoder, data, candidate.thresholds);
  }

 private:
  /// Whether a search may choose these though they were not asked for.
  static bool may_try(const Job& job) {
    const TrainOptions& options = job.options;
    const bool has_bytes = job.encoder.features.at(0).coding.type == FeatureType::u8;
    // A layout is kept so that firmware need not change, and a core's ports would.
    return !options.slide && options.task == Task::classify && !options.is_wide() &&
           can_slide_over(job.shape.image) && (has_bytes || !options.is_for_logic()) &&
           (options.layout == nullptr || options.layout->network().slide().slides());
  }

  /// A processor takes four columns of positions at a time, so fewer would save nothing.
  static std::vector<unsigned> sides(const Job& job) {
    if (job.options.slides()) return {job.options.slide.value()};
    const ImageShape image = job.shape.image;
    const unsigned shorter = std::min(image.width, image.height);
    if (shorter < 16) return {shorter < 10 ? 2U : 4U};
    return job.options.luts ? std::vector{8U, 6U, 4U} : std::vector{8U, 4U};
  }
};

const WideFamily wide_family;
const PlainFamily plain_family;
const SlidingFamily sliding_family;

}  // namespace

std::span<const ModelFamily* const> families() {
  static constexpr std::array<const ModelFamily*, 3> all = {&wide_family, &plain_family,
                                                            &sliding_family};
  return all;
}

Candidate candidate_for(const Job& job, const NetworkShape& network) {
  if (network.slide.slides()) return {&sliding_family, network, plan_planes(job.options)};
  return {network.is_wide() ? static_cast<const ModelFamily*>(&wide_family) : &plain_family,
          network, plan_thresholds(job.shape, job.options)};
}

Candidate plan_candidate(const Job& job, const Dataset& data) {
  const TrainOptions& options = job.options;
  return candidate_for(
      job, plan_network(
               job.shape,
               options.slides() ? fit_planes(job.encoder, data, plan_planes(options)) : job.encoder,
               options));
}

}  // namespace polycirc::host
