#include "../choice.hpp"
#include "polycirc/link/protocol.hpp"
#include "support/error.hpp"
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

void check_slide(const DataShape& shape, const TrainOptions& options) {
  if (!options.slides()) return;
  if (options.is_wide()) {
    throw InputError(
        "a sliding table is worked out at all its positions at once, which only a plain one can "
        "be. Leave out --wide and --weight-bits, or --slide.");
  }
  if (shape.is_spectrogram) return;
  if (!shape.has_images())
    throw InputError(
        "--slide is for images and recordings. Say what the images' size is with --shape.");
  if (!can_slide_over(shape.image)) {
    throw InputError(
        "tables slide over images of up to {} pixels a side, and as many channels. Give a smaller "
        "--shape.",
        with_commas(Slide::max_plane_side));
  }
}

void check_tables(const DataShape& shape, const TrainOptions& options) {
  if (options.weight_bits > options.counter_bits.value_or(limits::max_counter_bits)) {
    throw InputError(
        "a weight is the top bits of its counter, so raise --counter-bits to {} or more.",
        *options.weight_bits);
  }
  const NetworkShape asked{.weight_bits = options.is_wide() ? 1U : 0U,
                           .slide = {.width = options.slides()}};
  if (const std::string_view obstacle = obstacle_to(asked, shape.classes, options);
      !obstacle.empty())
    throw InputError("{}", obstacle);
  const bool has_layers = asks_for_layers(options.image_features, options.image_layers);
  if (!options.may_be_wide() && !has_layers && options.tables && *options.tables < shape.classes) {
    throw InputError("--tables {} is too few: each of the {} needs one. Raise it to at least {}.",
                     *options.tables, counted(shape.classes, "class"), shape.classes);
  }
}

void check_budget(const TrainOptions& options) {
  if ((options.fit_learner || options.probabilities) && !options.budget && !options.searches()) {
    throw InputError(
        "in training, {0} only says what a budget has to cover. Add --fit, --flash, --ram, "
        "--instructions or --luts, or give {0} to emit or build instead.",
        options.fit_learner ? "--learner" : "--probabilities");
  }
  if (!options.budget) return;
  const bool is_fpga = options.fpga() != nullptr || options.engine() != nullptr;
  if (is_fpga ? options.code_limits.any() : options.luts.has_value()) {
    throw InputError("{} is {}.", options.budget->name,
                     is_fpga
                         ? "an FPGA, so its budget is --luts, or for its engine --clocks"
                         : "a microcontroller, so its budget is --flash, --ram or --instructions");
  }
}

void check_task(const TrainOptions& options) {
  const auto only_for = [&](Task task, bool is_given, std::string_view flag) {
    if (!is_given || options.task == task) return;
    throw InputError("{} is for --task {}, and the task is {}. Leave it out, or change the task.",
                     flag, text::task_name(task), text::task_name(options.task));
  };
  only_for(Task::classify, !options.classes.empty(), "--classes");
  only_for(Task::classify, options.unknown_rate.has_value(), "--unknown");
  only_for(Task::classify, options.balanced.value_or(false), "--class-weight");
  only_for(Task::classify, options.margin.has_value(), "--margin");
  only_for(Task::classify, options.probabilities, "--probabilities");
  only_for(Task::classify, options.shift > 0, "--shift");
  only_for(Task::classify, options.mirror, "--mirror");
  only_for(Task::classify, options.slides(), "--slide");
  only_for(Task::anomaly, !options.normal.empty() && options.task != Task::detect, "--normal");
  only_for(Task::anomaly, options.false_alarm_rate.has_value(), "--false-alarms");
  only_for(Task::detect, options.within_seconds.has_value(), "--within");
  only_for(Task::anomaly, options.memory_rows.has_value(), "--memory");
  if (!options.classes.empty() && !options.keep_counters) {
    throw InputError(
        "--classes leaves room for a new class in the counters, which --no-counters would drop. "
        "Leave out one of them.");
  }
  if (options.task == Task::classify) return;
  if (options.task == Task::anomaly && options.epochs > 1U)
    throw InputError(
        "an anomaly model counts each row once. Leave out --epochs, or give 0 for a blank one.");
  const std::uint32_t most =
      link::max_score / (options.is_wide() ? (1U << plan_weight_bits(options)) - 1 : 1);
  if (options.tables > most && !options.searches()) {
    throw InputError("the score has 16 bits, so --tables is at most {} with these --weight-bits.",
                     with_commas(most));
  }
}

}  // namespace

bool can_slide_over(ImageShape image) {
  return image != ImageShape{} &&
         std::max({image.width, image.height, image.channels}) <= Slide::max_plane_side;
}

void check_detector_options(const SignalOptions& signal, const TrainOptions& options) {
  const auto refuse = [](bool is_given, std::string_view flags, std::string_view reason) {
    if (is_given) throw InputError("a detector {}. Leave out {}.", reason, flags);
  };
  refuse(signal.window || signal.hop, "--window and --hop",
         "finds how far back to listen by itself");
  refuse(signal.max_examples || options.shape, "--rows and --shape",
         "learns from whole recordings");
  refuse(options.tables || options.fan_in || options.is_wide() || options.bits,
         "--tables, --fan-in, --wide, --weight-bits and --bits",
         "is sized by its budget, or by --layers and --layer-width");
  refuse(options.fit_learner || options.counter_bits, "--learner and --counter-bits",
         "does not learn on a device");
  refuse(options.is_for_logic(),
         "--luts, and give --fit a microcontroller or an FPGA that has the engine",
         "has no logic of its own");
  check_task(options);
  check_budget(options);
}

void check_options(const DataShape& shape, const TrainOptions& options) {
  check_task(options);
  check_budget(options);
  if (shape.has_images() && !options.ranges.empty())
    throw InputError("all the pixels of an image share one scale. Leave out --range.");
  if (options.mirror && !shape.has_images())
    throw InputError("--mirror is for images. Say what their size is with --shape.");
  check_shift(shape, options.shift);
  check_slide(shape, options);
  check_tables(shape, options);
}

}  // namespace polycirc::host
