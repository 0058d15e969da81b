#include "job.hpp"

#include "loop/assemble.hpp"
#include "loop/batches.hpp"
#include "model/classes.hpp"
#include "search/trials.hpp"

namespace polycirc::host {

Training train_classifier(const Job& job, const ExampleSource& examples, const Labels& named_labels,
                          const TrainingPlan& plan) {
  const std::vector<std::uint32_t> labels = class_indices(named_labels, job.classes);
  const TrainingRun run{.plan = plan,
                        .examples = examples,
                        .labels = labels,
                        .weights = named_labels.weights,
                        .classes = static_cast<std::uint32_t>(job.classes.size()),
                        .input_bits = job.encoder.bit_count(),
                        .kernel = job.kernel,
                        .seed = job.options.seed};
  TrainedNetwork network = run_batches(run);
  JoinedNetwork whole(network.slices, CounterFormat(plan.counter_bits));
  make_room_for_absent_classes(run, whole);

  const std::vector<std::uint32_t> head_starts =
      plan.balanced ? balancing_head_starts(labels, job.classes.size(), plan.device_margin)
                    : std::vector<std::uint32_t>{};
  const ProbabilityHead head = probabilities_of_training(plan);
  return {assemble_model(job, plan, named_labels.column_name, whole.parts, whole.counters,
                         {ProbabilityHead::tag, head_bytes(head)}, head_starts),
          std::move(network.curve)};
}

}  // namespace polycirc::host
