// The bounds that a budget promises, held against the compiled C on emulated chips. These models
// are more awkward than training makes, which bench/fit_prices.py sees to.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "deploy/measure_code.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/layer_models.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/signal_models.hpp"

namespace polycirc::test {
namespace {

using host::CodeCost;
using host::Command;
using host::Processor;

std::vector<ModelRecipe> shapes_to_bound() {
  const auto bytes = [](std::size_t count) { return std::vector(count, FeatureType::u8); };
  return {
      {.bits = 120, .class_sizes = {30, 30, 30}},
      {.features = bytes(300),
       .bits = 400,
       .class_sizes = Numbers(10, 20),
       .fan_in = 4,
       .only_thresholds = true},
      {.features = bytes(16),
       .bits = 90,
       .class_sizes = Numbers(26, 20),
       .fan_in = 5,
       .weight_bits = 1,
       .only_thresholds = true},
      {.features = bytes(784),
       .bits = 200,
       .class_sizes = Numbers(10, 50),
       .fan_in = 4,
       .weight_bits = 3,
       .only_thresholds = true},
      {.features = bytes(36),
       .bits = 9,
       .class_sizes = {1, 1},
       .fan_in = 2,
       .weight_bits = 4,
       .only_thresholds = true},
      {.features = std::vector(20, FeatureType::i16),
       .bits = 100,
       .class_sizes = Numbers(6, 24),
       .weight_bits = 2},
      {.class_sizes = Numbers(40, 12), .fan_in = 3, .weight_bits = 4},
      {.class_sizes = Numbers(3, 300),
       .fan_in = 2,
       .weight_bits = 8,
       .counter_bits = 8,
       .unanimous = true},
      {.class_sizes = Numbers(5, 9), .fan_in = 3, .weight_bits = 3, .head = RandomHead::decision},
      {.bits = 60, .class_sizes = {40}, .head = RandomHead::alarm},
      {.features = bytes(8),
       .bits = 60,
       .class_sizes = {24},
       .fan_in = 4,
       .weight_bits = 8,
       .counter_bits = 8,
       .only_thresholds = true,
       .head = RandomHead::number},
      {.bits = 1, .class_sizes = Numbers(10, 12), .only_thresholds = true, .slide = {16, 16, 8, 8}},
      {.bits = 5, .fan_in = 4, .slide = {9, 8, 4, 4}, .channels = 3},
      {.features = {FeatureType::i32}, .bits = 3, .fan_in = 5, .slide = {12, 4, 6, 1}}};
}

std::vector<SignalRecipe> streams_to_bound() {
  return {{.framing = {.channels = 3, .capacity = 128, .hop = 32, .length = 128},
           .measures = 40,
           .most_taps = 4,
           .weight_bits = 3},
          {.framing = {.channels = 2, .capacity = 90, .length = 60}, .measures = 12},
          {.framing = {.capacity = 256, .hop = 256, .length = 256},
           .frames = 7,
           .frame_bits = 6,
           .measures = 8},
          {.framing = {.capacity = 600, .length = 8, .fitting = Fitting::repeat},
           .frames = 1,
           .frame_bits = 9,
           .measures = 2}};
}

/// Measuring also holds every answer against the host's.
void check_bounds(const Model& model, const host::CExportOptions& options) {
  const CodeCost bound = host::plan_code({model, options.learner}, options.limits).cost;
  const CodeCost cost = host::measure_code(model, options).cost;
  CHECK(cost.flash_bytes <= bound.flash_bytes);
  CHECK(cost.ram_bytes <= bound.ram_bytes);
  CHECK(cost.instructions <= bound.instructions);
  // A bound that is far too high would waste the budget, and a count of nothing is a fault.
  CHECK(bound.flash_bytes < 2 * cost.flash_bytes + 200);
  CHECK(bound.ram_bytes < 2 * cost.ram_bytes + 200);
  CHECK(bound.instructions < 2 * cost.instructions + 100);
}

TEST_CASE("the compiled C is right, and within its bounds, on M0, M4 and RV32", "[slow]") {
  const Processor processor = GENERATE(Processor::thumb1, Processor::thumb2, Processor::rv32);
  // Each shape learns on two processors of the three.
  for (auto turn = static_cast<unsigned>(processor);
       const ModelRecipe& recipe : shapes_to_bound()) {
    CAPTURE(processor, turn);
    const StoredModel model = random_model(recipe);
    check_bounds(*model, {.learner = turn++ % 3 != 0, .limits = {processor}});
    if (recipe.weight_bits != 0) check_bounds(*model, {.limits = {processor, 1 << 20}});
  }
  for (const SignalRecipe& recipe : streams_to_bound()) {
    CAPTURE(processor, recipe.framing.capacity);
    check_bounds(*signal_model(recipe), {.learner = recipe.measures == 12, .limits = {processor}});
  }
  for (const host::StackShape& stack : stacks_to_test()) {
    CAPTURE(processor, stack.frames.window);
    check_bounds(*layered_model(stack),
                 {.learner = stack.frames.channels == 3, .limits = {processor}});
  }
  const auto seed = static_cast<std::uint64_t>(processor);
  check_bounds(*layered_model(random_picture_stack(seed)),
               {.learner = seed == 0, .limits = {processor}});
}

TEST_CASE("the assembly in wide tables compiles with no warning", "[slow]") {
  const Sandbox sandbox;
  const host::CodeLimits limits =
      GENERATE(host::CodeLimits{}, host::CodeLimits{.flash_bytes = 1 << 20});
  sandbox.add(host::export_c(*random_model({.weight_bits = 2}), {.limits = limits}));
  for (const char* cpu : {"-mcpu=cortex-m0", "-mcpu=cortex-m4"}) {
    CHECK(sandbox
              .run({"arm-none-eabi-gcc", cpu, "-mthumb", "-Os", "-Wall", "-Wextra", "-Wconversion",
                    "-c", "classifier.c"})
              .errors.empty());
  }
}

TEST_CASE("emit --measure gives what the C takes, with all that was asked for", "[slow]") {
  const Sandbox sandbox;
  const Outcome trained = sandbox.run(
      cli({"train", project_file("examples/data/iris.csv"), "--fit", "microbit", "--flash", "2K",
           "--instructions", "900", "--probabilities", "--epochs", "8", "-o", "m", "--json"}));
  const Command emit = cli({"emit", "c", "m", "-o", "c", "--measure"});
  const auto measured = [&](const Command& flags) {
    return nlohmann::json::parse(sandbox.run(emit + flags + Command{"--json"}).json("measured"));
  };
  const nlohmann::json plain = measured({});
  const nlohmann::json whole = measured({"--probabilities"});
  for (const char* key : {"flash_bytes", "instructions_per_row"}) {
    CHECK(plain.at(key).get<double>() + 100 < whole.at(key).get<double>());
    CHECK(whole.at(key).get<double>() <= trained.number(key));
  }
  CHECK(trained.number("instructions_per_row") <= 900);
  CHECK_THAT(sandbox.run(emit).output,
             Contains("bound") && Contains("measured") && Contains("emulated"));

  const Outcome bare = sandbox.attempt(Command{"env", "PATH=/nowhere"} + emit);
  CHECK(bare.status == 1);
  CHECK_THAT(bare.errors, Contains("gcc-arm-none-eabi") && Contains("qemu-system-arm"));
}

}  // namespace
}  // namespace polycirc::test
