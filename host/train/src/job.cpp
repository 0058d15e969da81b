#include "job.hpp"

#include "assemble.hpp"
#include "batches.hpp"
#include "model/balance.hpp"
#include "model/classes.hpp"

namespace polycirc::host {

Training run_plan(const Job& job, const ExampleSource& examples, const Labels& named_labels,
                  const FittedEncoder& encoder, const TrainingPlan& plan) {
  const std::vector<std::uint32_t> labels = class_indices(named_labels, job.classes);
  TrainedNetwork network =
      run_batches({.plan = plan,
                   .examples = examples,
                   .labels = labels,
                   .classes = static_cast<std::uint32_t>(job.classes.size()),
                   .input_bits = static_cast<std::uint32_t>(encoder.bits.size()),
                   .kernel = job.kernel,
                   .seed = job.options.seed});

  const std::vector<std::uint32_t> head_starts =
      plan.balanced ? balancing_head_starts(labels, job.classes.size(), plan.device_margin)
                    : std::vector<std::uint32_t>{};
  StoredModel model =
      assemble_model(network.slices, {.encoder = encoder,
                                      .image_shape = job.shape.image,
                                      .label_name = named_labels.column_name,
                                      .classes = job.classes,
                                      .counter_format = CounterFormat(plan.counter_bits),
                                      .margin = plan.device_margin,
                                      .head_starts = head_starts,
                                      .keep_counters = job.options.keep_counters});
  return {std::move(model), std::move(network.curve)};
}

Training run_plan(const Job& job, Dataset data, const FittedEncoder& encoder,
                  const TrainingPlan& plan) {
  const auto examples =
      (job.shape.has_images() ? image_examples : feature_examples)(data, encoder, plan.noise);
  return run_plan(job, *examples, data.labels.value(), encoder, plan);
}

}  // namespace polycirc::host
