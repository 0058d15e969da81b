#include "job.hpp"

#include "loop/assemble.hpp"
#include "loop/batches.hpp"
#include "model/classes.hpp"
#include "one_score/one_score.hpp"
#include "search/trials.hpp"

namespace polycirc::host {

ModelSurroundings surroundings_of(const Job& job, const std::string& label_name,
                                  const FittedEncoder& encoder, const TrainingPlan& plan,
                                  const ModelSection& head) {
  return {.encoder = encoder,
          .image_shape = job.shape.image,
          .label_name = label_name,
          .classes = job.classes,
          .counter_format = CounterFormat(plan.counter_bits),
          .margin = plan.device_margin,
          .head_starts = {},
          .keep_counters = job.options.keep_counters,
          .head = head};
}

Training run_plan(const Job& job, const ExampleSource& examples, const Labels& named_labels,
                  const FittedEncoder& encoder, const TrainingPlan& plan) {
  const std::vector<std::uint32_t> labels = class_indices(named_labels, job.classes);
  const TrainingRun run{.plan = plan,
                        .examples = examples,
                        .labels = labels,
                        .weights = named_labels.weights,
                        .classes = static_cast<std::uint32_t>(job.classes.size()),
                        .input_bits = encoder.bit_count(),
                        .kernel = job.kernel,
                        .seed = job.options.seed};
  TrainedNetwork network = run_batches(run);
  JoinedNetwork whole(network.slices, CounterFormat(plan.counter_bits));
  make_room_for_absent_classes(run, whole);

  const std::vector<std::uint32_t> head_starts =
      plan.balanced ? balancing_head_starts(labels, job.classes.size(), plan.device_margin)
                    : std::vector<std::uint32_t>{};
  const ProbabilityHead head = probabilities_of_training(plan);
  ModelSurroundings surroundings = surroundings_of(job, named_labels.column_name, encoder, plan,
                                                   {ProbabilityHead::tag, head_bytes(head)});
  surroundings.head_starts = head_starts;
  return {assemble_model(whole.parts, whole.counters, surroundings), std::move(network.curve)};
}

Training run_plan(const Job& job, Dataset data, const FittedEncoder& encoder,
                  const TrainingPlan& plan) {
  if (job.options.task == Task::regress) return train_on_targets(job, data, encoder, plan);
  const auto examples =
      (job.shape.has_images() ? image_examples : feature_examples)(data, encoder, plan.noise);
  return run_plan(job, *examples, data.labels.value(), encoder, plan);
}

}  // namespace polycirc::host
