#include "layered.hpp"

#include "../choice.hpp"
#include "class_course.hpp"
#include "model/signals.hpp"
#include "stack_plan.hpp"
#include "support/error.hpp"
#include "support/share_out.hpp"
#include "support/text.hpp"
#include "text/description.hpp"
#include "train/costs.hpp"

namespace polycirc::host {
namespace {

class LayeredTrainer {
 public:
  LayeredTrainer(const SignalJob& job, const StackShape& shape)
      : job_(job), shape_(shape), examples_(job, shape.frames) {}

  struct Result {
    Training training;
    FittedRanges ranges;
  };

  /// For one part in `haste` of the usual run. The run that makes the model has `splits`, to try
  /// its ranges on.
  [[nodiscard]] Result train_on(std::span<const std::uint32_t> windows, unsigned haste,
                                const std::string& title,
                                std::span<const Split> splits = {}) const {
    ClassCourse course(job_, examples_, windows, shape_.layers.back());
    const std::uint64_t length = plan_run_length(job_, shape_, windows.size()) / haste;
    const std::vector<TrainedLayer> layers =
        train_stack({shape_.layers, job_.options, job_.kernel, length, title}, course).layers;
    Dataset data = pooled_rows(layers, windows, haste);
    // --epochs is for the layers. The tables have little left to learn.
    TrainOptions options = job_.options;
    if (options.epochs > 0U) options.epochs.reset();
    Job coded =
        job_for_pool({job_.corpus, options, job_.kernel, job_.classes, {}}, shape_, data.rows);
    coded.encoder = refit_encoder(coded.encoder, data, plan_thresholds(coded.shape, options));
    FittedRanges ranges = fit_ranges(
        coded.encoder.watches, quantise(data, coded.encoder.features).view(), splits, options);
    const Candidate candidate = candidate_for(coded, plan_pool_tables(coded));
    Training training = [&] {
      const std::unique_ptr quiet = splits.empty() ? std::make_unique<Quiet>() : nullptr;
      return candidate.family->train(coded, std::move(data), candidate, {.haste = 2});
    }();
    training.model = with_stack(layers, *training.model);
    return {std::move(training), std::move(ranges)};
  }

  [[nodiscard]] Trial validate(std::span<const Split> splits, unsigned haste,
                               const std::string& title) const {
    Trial trial = try_on(splits.front(), haste, title);
    for (const Split& split : splits.subspan(1)) trial += try_on(split, haste, title);
    return trial;
  }

 private:
  /// It scores the model itself, on the samples.
  [[nodiscard]] Trial try_on(const Split& split, unsigned haste, const std::string& title) const {
    const StoredModel model = train_on(split.training, haste, title).training.model;
    constexpr std::size_t rows_at_once = 256;
    Trial trial{Scorecard(*model)};
    for (std::size_t first = 0; first < split.held_out.size(); first += rows_at_once) {
      const std::size_t count = std::min(rows_at_once, split.held_out.size() - first);
      Examples held_out{{.bytes = std::vector<std::uint8_t>(count * model->row_bytes()),
                         .row_bytes = model->row_bytes()},
                        {}};
      for (const std::uint32_t window : std::span(split.held_out).subspan(first, count)) {
        job_.corpus.write(
            {window}, job_.alterations,
            std::span(held_out.rows.bytes)
                .subspan(held_out.labels.size() * model->row_bytes(), model->row_bytes()));
        held_out.labels.push_back(job_.labels[window]);
      }
      trial += try_model(*model, held_out);
    }
    return trial;
  }

  /// The layers get nearly all the windows right, so the tables learn mostly from altered copies.
  [[nodiscard]] Dataset pooled_rows(std::span<const TrainedLayer> layers,
                                    std::span<const std::uint32_t> windows, unsigned haste) const {
    const std::size_t count =
        std::clamp<std::size_t>(48'000 / haste, windows.size(), 24 * windows.size());
    const FastStack stack(layers, shape_.pool, job_.kernel);
    std::vector<std::vector<std::uint8_t>> rows(count);
    std::vector<std::uint32_t> sources(count);
    Progress progress("pooling", count);
    share_out(count, job_.options.thread_count(), progress, [&](std::size_t row) {
      sources[row] = windows[row % windows.size()];
      Random random(Random(job_.options.seed + row).next());
      std::vector<std::uint8_t> frames;
      if (row < windows.size()) {
        examples_.write(sources[row], frames);
      } else {
        examples_.write_altered(sources[row], windows, random, frames);
      }
      rows[row] = stack.pooled(std::move(frames));
    });
    Dataset data;
    data.source = job_.corpus.examples.source;
    data.rows = count;
    data.labels = job_.corpus.examples.labels.value().select(sources);
    for (std::size_t c = 0; c < shape_.pool.channels; ++c) {
      Column& column = data.features.emplace_back(std::string());
      for (const std::vector<std::uint8_t>& row : rows) column.add_number(row[c]);
    }
    return data;
  }

  [[nodiscard]] StoredModel with_stack(std::span<const TrainedLayer> layers,
                                       const Model& tables) const {
    std::vector<std::vector<std::uint8_t>> sections = {section_of(examples_.frames())};
    for (const TrainedLayer& layer : layers) sections.push_back(section_of(layer.view()));
    std::vector<ModelSection> stages;
    stages.reserve(sections.size() + 1);
    for (const std::vector<std::uint8_t>& section : sections)
      stages.push_back({stages.empty() ? Frames::tag : CodeLayer::tag, section});
    stages.push_back({TimePool::tag, head_bytes(shape_.pool)});
    const std::vector<EncodedBit> bits = text::encoded_bits(tables);
    return model_of_recordings(job_, tables_of(tables, bits, stages), tables);
  }

  const SignalJob& job_;
  const StackShape& shape_;
  FrameExamples examples_;
};

/// Each run is long, so only --folds has them all. But a few groups say little of the others.
std::span<const Split> telling_splits(const SignalJob& job, std::span<const Split> splits) {
  constexpr std::size_t enough_rows = 300;
  constexpr std::size_t enough_groups = 20;
  const std::optional<Labels>& groups = job.corpus.examples.groups;
  std::size_t rows = 0;
  std::set<std::uint32_t> met;
  for (std::size_t s = 0; s < splits.size() && !job.options.folds; ++s) {
    rows += splits[s].held_out.size();
    for (const std::uint32_t window : splits[s].held_out)
      met.insert(groups ? groups->rows[window] : window);
    if (rows >= enough_rows && met.size() >= enough_groups) return splits.first(s + 1);
  }
  return splits;
}

/// An eighth of a whole run, on every split.
Trial try_briefly(const SignalJob& job, const Contest& contest, const StackShape& shape) {
  return LayeredTrainer(job, shape).validate(contest.splits(), 8, "trying layers");
}

}  // namespace

void refuse_stack(const Footprint& least, const TrainOptions& options) {
  const std::vector<Cost> costs = costs_in_limits(least, options);
  if (strain(costs) <= 1) refuse_board(options.budget.value(), least);
  throw InputError("no such layers fit that budget. The least that would do is {}.",
                   needs_text(costs));
}

StackChoice choose_stack(const SignalJob& job, const Contest& contest, const LayerOptions& asked) {
  std::vector<StackPlan> plans;
  for (const FrameKind kind : frame_kinds_for(job.corpus))
    plans.push_back(plan_stack(job, kind, asked));
  if (std::ranges::none_of(plans, &StackPlan::fits))
    refuse_stack(plans.front().footprint, job.options);
  std::erase_if(plans, [](const StackPlan& plan) { return !plan.fits; });
  if (plans.size() == 1) return {plans.front().shape, std::nullopt};
  Trial first = try_briefly(job, contest, plans.front().shape);
  Trial second = try_briefly(job, contest, plans.back().shape);
  if (contest.is_clearly_better(second, first)) return {plans.back().shape, std::move(second)};
  return {plans.front().shape, std::move(first)};
}

std::optional<StackChoice> try_layers(const SignalJob& job, const Contest& contest) {
  const TrainOptions& options = job.options;
  // Their alterations make a few sounds go a long way.
  const std::size_t fewest = may_be_speech(job.corpus) ? 200 : 2000;
  if (options.task != Task::classify || options.is_for_logic() || options.slide || options.tables ||
      options.fan_in || options.bits || job.labels.size() < fewest)
    return std::nullopt;
  std::optional<StackChoice> choice;
  try {
    choice = choose_stack(job, contest, {});
  } catch (const InputError&) {
    return std::nullopt;  // they do not suit this budget, window or hop, and nobody asked for them
  }
  if (!choice->trial) choice->trial = try_briefly(job, contest, choice->shape);
  return choice;
}

void check_layer_options(const LayerOptions& asked) {
  if (asked.width.value_or(0) % CodeLayer::group != 0)
    throw InputError("--layer-width must be a multiple of {}.", CodeLayer::group);
  if (asked.weight_bits == 3U) throw InputError("--layer-bits must be 1, 2 or 4.");
}

void check_layers(const TrainOptions& options, const LayerOptions& asked) {
  if (options.task != Task::classify)
    throw InputError(
        "layers learn from classes, so they are only for --task classify and detect. Choose other "
        "--features.");
  if (options.is_for_logic())
    throw InputError("{}", pool_stage({})->obstacle(Footprint(0, 0, {}), Language::verilog));
  if (options.slides())
    throw InputError("tables do not slide over what layers give. Leave out --slide.");
  check_layer_options(asked);
}

Training train_layered(const SignalJob& job, const Contest& contest, const StackShape& shape) {
  const TrainOptions& options = job.options;
  note(fmt::format("Training {} of {} codes, with {}-bit weights.",
                   counted(shape.layers.size(), "layer"), shape.pool.channels,
                   shape.layers.front().weight_bits));
  const LayeredTrainer trainer(job, shape);
  const Trial trial =
      trainer.validate(telling_splits(job, contest.splits()), 1, "validating layers");
  auto [training, ranges] =
      trainer.train_on(numbers_below(job.labels.size()), 1, "training layers", contest.splits());
  training.validation = trial.card;
  conclude(training, trial, std::move(ranges), options);
  return std::move(training);
}

}  // namespace polycirc::host
