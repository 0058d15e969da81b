#include "train/train.hpp"

#include "model/classes.hpp"
#include "search.hpp"
#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "text/description.hpp"
#include "train/costs.hpp"

namespace polycirc::host {
namespace {

void check_shift(const DataShape& shape, unsigned shift) {
  if (shift == 0) return;
  if (!shape.has_images())
    throw InputError("--shift is for images. Say what their size is with --shape.");
  if (2 * shift >= std::max(shape.image.width, shape.image.height)) {
    throw InputError("--shift {} would move half of a {}x{} image out of sight. Lower it.", shift,
                     shape.image.width, shape.image.height);
  }
}

void check_tables(const DataShape& shape, const TrainOptions& options) {
  if (options.weight_bits > options.counter_bits.value_or(limits::max_counter_bits)) {
    throw InputError(
        "a weight is the top bits of its counter, so raise --counter-bits to {} or more.",
        *options.weight_bits);
  }
  const bool may_be_wide = options.is_wide() || options.code_limits.any();
  if (!may_be_wide && options.tables && *options.tables < shape.classes) {
    throw InputError("--tables {} is too few: each of the {} needs one. Raise it to at least {}.",
                     *options.tables, counted(shape.classes, "class"), shape.classes);
  }
}

void check_budget(const TrainOptions& options) {
  if (!options.budget) return;
  const bool is_fpga = std::holds_alternative<LogicBudget>(options.budget->room);
  if (is_fpga ? options.code_limits.any() : options.luts.has_value()) {
    throw InputError("{} is {}.", options.budget->name,
                     is_fpga
                         ? "an FPGA, so its budget is --luts"
                         : "a microcontroller, so its budget is --flash, --ram or --instructions");
  }
  if (is_fpga && options.fit_learner && (options.luts || options.is_wide())) {
    throw InputError(
        "an FPGA learns with plain tables, sized by --fit alone. Leave out --wide and --luts, or "
        "--learner.");
  }
}

void check_size(const Footprint& footprint) {
  if (footprint.weights() <= limits::weights && footprint.highest_score() <= limits::tables) return;
  throw InputError("a model has at most {} and scores up to {}. Lower --tables or --weight-bits.",
                   counted(limits::weights, "weight"), with_commas(limits::tables));
}

/// A model's classes keep their numbers, and any new ones follow.
std::vector<std::string> classes_after(const Model& layout, const Dataset& data) {
  std::vector<std::string> classes = text::class_names(layout);
  Labels met{.column_name = {}, .names = {}, .rows = {}};
  for (const std::string& name : fit_classes(data)) met.rows.push_back(met.names.add(name));
  const std::vector<std::uint32_t> known = class_indices(met, classes);
  for (std::uint32_t c = 0; c < layout.class_count(); ++c) {
    if (std::ranges::find(known, c) == known.end())
      warn(fmt::format("{} has no row of the class {}. It keeps its number.", data.source,
                       in_quotes(classes[c])));
  }
  for (std::size_t i = 0; i < known.size(); ++i) {
    if (known[i] != unknown_class) continue;
    note(fmt::format("The new class {} is number {}.", in_quotes(met.names.words()[i]),
                     classes.size()));
    classes.push_back(met.names.words()[i]);
  }
  if (classes.size() > limits::classes)
    throw InputError("with those of --layout-from there are more than {} classes.",
                     with_commas(limits::classes));
  return classes;
}

Job prepare(Dataset& data, const TrainOptions& options, Kernel kernel) {
  const Model* const layout = options.layout;
  std::vector<std::string> classes = plan_classes(data, options);
  if (options.shape) set_image_shape(data, *options.shape);
  if (layout != nullptr) data.image_shape = layout->image_shape();
  const DataShape shape{data.rows, data.features.size(), classes.size(), data.image_shape};
  check_options(shape, options);
  const unsigned thresholds = plan_thresholds(shape, options);
  return {options, kernel, shape, std::move(classes),
          layout != nullptr ? refit_encoder(layout_of(*layout, data), data, thresholds)
                            : fit_encoder(data, thresholds)};
}

std::vector<Split> plan_splits(const Dataset& data, const TrainOptions& options) {
  if (options.validation_share) return {hold_out(data, *options.validation_share, options.seed)};
  if (!options.folds && !options.searches() && !data.groups) return {};
  const auto by_default = static_cast<unsigned>(std::clamp<std::size_t>(most_folds(data), 2, 5));
  return split_into_folds(data, options.folds.value_or(by_default), options.seed);
}

}  // namespace

void check_options(const DataShape& shape, const TrainOptions& options) {
  check_budget(options);
  check_shift(shape, options.shift);
  check_tables(shape, options);
}

std::vector<std::string> plan_classes(const Dataset& data, const TrainOptions& options) {
  return options.layout != nullptr ? classes_after(*options.layout, data) : fit_classes(data);
}

Choice choose_shape(const Job& job, const Dataset& data, std::span<const Split> splits) {
  const TrainOptions& options = job.options;
  Choice choice = options.searches() ? search_within_budget(job, data, splits)
                                     : Choice{{plan_network(job.shape, job.encoder, options),
                                               plan_thresholds(job.shape, options)}};
  check_size(Footprint(0, static_cast<std::uint32_t>(job.classes.size()), {})
                 .with(choice.candidate.network));
  return choice;
}

Training train_as_chosen(Job& job, Dataset data, const Choice& choice) {
  const TrainOptions& options = job.options;
  const Candidate& chosen = choice.candidate;
  if (chosen.thresholds != plan_thresholds(job.shape, options))
    job.encoder = refit_encoder(job.encoder, data, chosen.thresholds);
  const TrainingPlan plan =
      plan_training(job.shape, job.encoder.bits.size(), chosen.network, options);
  note(fmt::format("Training {} on {} for {}.",
                   plan.is_wide() ? counted(plan.tables_per_class, "wide table")
                                  : counted(job.classes.size() * plan.tables_per_class, "table"),
                   counted(job.encoder.bits.size(), "bit"), counted(plan.epochs, "epoch")));
  Training training = run_plan(job, std::move(data), job.encoder, plan);
  training.examples = job.shape.rows;
  training.validation = choice.validation;
  training.trade_offs = choice.trade_offs;
  if (options.searches()) training.bounds = bounds_of(Footprint(*training.model, false), options);
  if (options.code_limits.any()) {
    const std::vector<std::uint8_t> stored = options.code_limits.section();
    const ModelSection section{CodeLimits::tag, stored};
    training.model = {*training.model,
                      {.learning_state = training.model->learning_state(), .added = {&section, 1}}};
  }
  return training;
}

Training train(Dataset data, const TrainOptions& options, Kernel kernel) {
  Job job = prepare(data, options, kernel);
  const std::vector<Split> splits = plan_splits(data, options);
  Choice choice = choose_shape(job, data, splits);
  if (options.validation_share || options.folds || (data.groups && !options.searches()))
    choice.validation =
        run_trials(job, data, {&choice.candidate, 1}, splits, 1, "validating").front();
  return train_as_chosen(job, std::move(data), choice);
}

}  // namespace polycirc::host
