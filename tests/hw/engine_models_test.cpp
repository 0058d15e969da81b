// Every kind of stage on the engine: on its reference, in Verilator and in SystemC.

#include "engine/machine.hpp"
#include "polycirc/stages/runner.hpp"
#include "stages/answers.hpp"
#include "stages/engine_source.hpp"
#include "tests/support/engine.hpp"
#include "tests/support/layer_models.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

using engine::Words;

host::StackShape random_stack(std::uint64_t seed) {
  Random random(seed);
  const bool is_whole = seed % 2 == 0;
  Frames::Shape frames{.channels = 1 + random.below(3), .size_bits = random.below(4)};
  if (seed % 3 != 0) {
    frames.size_bits = 4 + static_cast<std::uint32_t>(seed % 7);
    frames.bands = frames.size() / 128 + 1 + random.below(5);
    frames.decimation = 1 + random.below(frames.size_bits > 7 ? 1 : 4);
  }
  frames.window = frames.span() + random.below(3);
  frames.hop = frames.window - random.below((frames.window + 1) / 2);
  if (is_whole) frames.capacity = frames.window + 9 * frames.hop + random.below(3);
  if (is_whole) frames.tail = 1 + random.below(4);

  host::StackShape stack{frames, {}, {.channels = frames.codes(), .gain_bits = random.below(5)}};
  for (std::uint32_t left = 1 + random.below(2); left > 0; --left) {
    const std::uint32_t span = stack.pool.channels % 4 == 0 ? 1 + random.below(4) : 4;
    stack.layers.push_back({stack.pool.channels, 8 + 8 * random.below(3), span,
                            is_whole ? 1 : 1 + random.below(4), 1 + random.below(2),
                            1U << random.below(3), 1 + random.below(4)});
    stack.pool.channels = stack.layers.back().outputs;
  }
  stack.pool.kind = static_cast<TimePool::Kind>(random.below(2));
  if (!is_whole) stack.pool.window = 1 + random.below(3);
  if (!is_whole) stack.pool.hop = 1 + random.below(3);
  return stack;
}

/// A head of each kind, over measures.
std::vector<StoredModel> models_with_heads() {
  const Sandbox sandbox;
  const host::Command watch =
      cli({"train", project_file("examples/data/watch-train.csv"), "--window", "16", "--features",
           "filters", "--tables", "12", "--rows", "160", "-o", "m"});
  std::vector<StoredModel> models;
  sandbox.run(watch + host::Command{"--unknown", "0.3", "--epochs", "2"});
  models.push_back(host::giving_probabilities(*StoredModel::load(sandbox.file("m"))));
  sandbox.run(watch + host::Command{"--task", "anomaly", "--normal", "walking"});
  models.push_back(StoredModel::load(sandbox.file("m")));

  const Measure level{.count = 4};
  for (const RandomHead head : {RandomHead::decision, RandomHead::alarm, RandomHead::number}) {
    const StoredModel rows =
        random_model({.features = {FeatureType::i32},
                      .bits = 9,
                      .class_sizes = head == RandomHead::decision ? Numbers{6, 9} : Numbers{14},
                      .fan_in = 3,
                      .head = head});
    std::vector<EncodedBit> bits;
    for (std::int64_t i = -4; i <= 4; ++i)
      bits.push_back({0, FeatureType::i32, Comparison::greater, i * i * i * 500});
    const std::string_view tag = head == RandomHead::decision ? "DECI"
                                 : head == RandomHead::alarm  ? "ALRM"
                                                              : "NUMB";
    const ModelSection section{tag, rows->section(tag)};
    const std::vector<Feature> channel = {{.type = FeatureType::i16}};
    models.emplace_back(ModelContents{
        .row_bytes = 4,
        .bits = bits,
        .network = rows->network(),
        .features = channel,
        .front_end = FrontEnd{{.capacity = 4, .hop = 3, .length = 4}, {}, {&level, 1}},
        .others = {&section, 1}});
  }
  return models;
}

/// Each framing, in time alone and with a spectrogram.
std::vector<SignalRecipe> front_ends_to_test() {
  std::vector<SignalRecipe> recipes = framings_to_test();
  for (SignalRecipe recipe : framings_to_test()) {
    recipe.frames = 3 + recipe.framing.channels;
    recipes.push_back(recipe);
  }
  recipes.push_back({.framing = {.capacity = 700, .length = 600}, .frames = 3, .frame_bits = 9});
  return recipes;
}

std::vector<StoredModel> engine_models(std::uint64_t random_stacks) {
  std::vector<StoredModel> models = models_with_heads();
  for (const SignalRecipe& recipe : front_ends_to_test()) models.push_back(signal_model(recipe));
  for (const host::StackShape& stack : stacks_to_test()) models.push_back(layered_model(stack));
  for (std::uint64_t seed = 1; seed <= random_stacks; ++seed)
    models.push_back(layered_model(random_stack(seed), seed));
  for (std::uint64_t seed = 0; seed <= random_stacks / 2; ++seed)
    models.push_back(layered_model(random_picture_stack(seed), seed));
  for (const DetectorRecipe& recipe : detectors_to_test()) {
    for (const std::uint32_t threshold : {30U, 90U, 200U})
      models.push_back(host::with_event_threshold(*random_detector(recipe), threshold));
  }
  return models;
}

/// A detector also gets one long stream, with rests that close its gate.
Words values_to_try(const Model& model, const host::EngineProgram& program, std::uint64_t clocks) {
  Words values = hw::trial_values(model, program, {}, clocks);
  Random random(3);
  for (unsigned burst = 0; burst < 30 && model.task() == Task::detect; ++burst) {
    const std::uint32_t reach = burst % 3 == 0 ? 3 : 1U << (6 + random.below(11));
    for (std::uint32_t left = (3 + random.below(25)) * model.stage(0).output_bytes / 2; left > 0;
         --left)
      values.push_back(
          {engine::Tag::value, static_cast<std::uint16_t>(random.below(reach) - reach / 2)});
  }
  return values;
}

/// A model's program up to its tables, which then gives the encoder's row and its bits.
engine::Image tapped_image(const Model& model) {
  const host::Footprint footprint(model, false);
  host::EngineSource source(footprint, &model);
  for (const host::StagePointer& stage : host::stages_of(model)) {
    if (stage->origin.stage.place < Place::tables) source.add(*stage);
  }
  for (const auto& [first, count] : {std::pair(source.codes.at, model.encoder().row_bytes()),
                                     std::pair(source.bits, model.encoder().bit_count())}) {
    engine::Register at(source.p, first);
    source.p.walk(at, 1, count, [&] {
      source.p.give(engine::Register(source.p, engine::byte(at)), false, false);
    });
  }
  return source.finish().image;
}

using RunImage = std::function<Words(const engine::Image&, const Words&)>;

void check_taps(const Model& model, const RunImage& run) {
  HeapArena memory(Runner::bytes_needed(model));
  Runner runner = expect(Runner::create(model, memory));
  const Framing framing = framing_of(model).value();
  Random random(5);
  const Bytes row = hw::signal_rows(framing, 1, random);
  Bytes expected = to_vector(expect(runner.codes_of(row)));
  expect(runner.run(row));
  expected.insert(expected.end(), runner.bits().begin(), runner.bits().end());

  Bytes given;
  for (const engine::Word word :
       run(tapped_image(model), host::engine_values(hw::samples_in(framing, row), true)))
    given.push_back(static_cast<std::uint8_t>(word.value));
  given.resize(expected.size());
  CHECK(given == expected);
}

/// Each stage's outputs in turn, through a pool that changes nothing, and then the real pool's.
void check_stage_by_stage(const host::StackShape& whole, const RunImage& run) {
  host::StackShape part{whole.frames, {}, {whole.frames.codes(), TimePool::Kind::peak, 1, 1}};
  part.frames.capacity = part.frames.tail = 0;
  check_taps(*layered_model(part), run);
  for (CodeLayer::Shape layer : whole.layers) {
    layer.window = layer.span;
    part.layers.push_back(layer);
    part.pool.channels = layer.outputs;
    CAPTURE(part.layers.size());
    check_taps(*layered_model(part), run);
  }
  check_taps(*layered_model(whole), run);
}

TEST_CASE("an image gives the host's bits at each stage, for random shapes") {
  const RunImage run = [](const engine::Image& image, const Words& values) {
    return engine::Machine(image).run(values);
  };
  for (std::uint64_t seed = 1; seed <= 42; ++seed) {
    CAPTURE(seed);
    check_stage_by_stage(random_stack(seed), run);
  }
  for (const SignalRecipe& recipe : front_ends_to_test()) check_taps(*signal_model(recipe), run);
}

TEST_CASE("an image of every kind of model answers streams as the host does") {
  std::size_t events = 0;
  for (std::size_t index = 0; const StoredModel& model : engine_models(21)) {
    CAPTURE(index++);
    const host::EngineProgram program = host::engine_program(*model);
    const Words values = values_to_try(*model, program, 1'500'000);
    const Words expected = host::host_answers(*model, values);
    REQUIRE_FALSE(expected.empty());
    CHECK_NOTHROW(host::require_same(engine::Machine(program.image).run(values), expected, "it"));
    if (model->task() == Task::detect)
      events += static_cast<std::size_t>(
          std::ranges::count(expected, engine::Tag::answer, &engine::Word::tag));
  }
  CHECK(events > 50);
}

TEST_CASE("an image keeps to its bound on clocks, which a plan has without the weights", "[slow]") {
  for (std::size_t index = 0; const StoredModel& model : engine_models(21)) {
    CAPTURE(index++);
    const host::EngineProgram program = host::engine_program(*model);
    const Framing& framing = program.framing;
    Random random(7);
    const auto loud = [&](std::size_t samples) {
      Words values(samples * framing.channels);
      for (engine::Word& word : values)
        word = {engine::Tag::value,
                static_cast<std::uint16_t>(random.below(model->takes_lines() ? 256 : 65'536))};
      if (!framing.is_windowed()) values.back().tag = engine::Tag::last_value;
      return values;
    };
    engine::Machine machine(program.image);
    machine.run(loud(framing.capacity));
    const std::uint64_t before = machine.clocks();
    machine.run(loud(framing.is_windowed() ? framing.hop : framing.capacity));
    CHECK(machine.clocks() - before <= program.clocks_per_answer());
    CHECK(machine.clocks() - before > program.clocks_per_answer() / 2);

    const host::EngineProgram plan = host::engine_program(host::Footprint(*model, false));
    CHECK(static_cast<double>(plan.clocks_per_answer()) ==
          Approx(program.clocks_per_answer()).epsilon(0.1));
  }
}

TEST_CASE("the check of an image fails if a weight is wrong") {
  const StoredModel model = layered_model(stacks_to_test().at(1));
  host::EngineProgram program = host::engine_program(*model);
  CHECK(host::check_image(*model, program, {}) > 20);
  program.image.data.at(program.image.data.size() - 3) ^= 0x1111'1111;
  CHECK_THROWS_WITH(host::check_image(*model, program, {}),
                    Contains("the model's image disagrees"));
}

TEST_CASE("the engine gives the host's bits under stalls and resets, in the reference's clocks",
          "[slow]") {
  const std::string name = GENERATE("verilator", "systemc");
  const bool is_quick = name == "verilator";
  const SimulatedEngine simulated(host::engine_recipe(name, {}));
  const RunImage run = [&](const engine::Image& image, const Words& values) {
    // It is reset with these samples half done.
    host::load_image(simulated.exchange, image, true);
    Words begun(values.begin(),
                values.begin() + std::min<std::ptrdiff_t>(std::ssize(values) / 2, 300));
    begun.push_back({engine::Tag::reset});
    REQUIRE(simulated.status_after(begun) == 0);

    host::load_image(simulated.exchange, image, true);
    engine::Machine machine(image);
    machine.run({});
    const std::uint64_t at_start = machine.clocks();
    machine.run(values);
    simulated.clocks();
    Words given = host::feed(simulated.exchange, values, {});
    CHECK(simulated.clocks() == machine.clocks() - at_start);
    return given;
  };
  for (std::uint64_t seed = 1; seed <= (is_quick ? 8 : 2); ++seed)
    check_stage_by_stage(random_stack(seed), run);
  for (std::size_t index = 0; const StoredModel& model : engine_models(is_quick ? 4 : 0)) {
    CAPTURE(name, index++);
    const host::EngineProgram program = host::engine_program(*model);
    const Words values = is_quick ? values_to_try(*model, program, 200'000)
                                  : hw::trial_values(*model, program, {}, 1);
    CHECK_NOTHROW(
        host::require_same(run(program.image, values), host::host_answers(*model, values), name));
  }
}

TEST_CASE("the engine refuses what it cannot run, with the reason") {
  const auto refusal = [](const StoredModel& model,
                          const hw::DesignOptions& options = {}) -> std::string {
    try {
      hw::generate_engine(*model, options);
    } catch (const host::InputError& error) {
      return error.what();
    }
    return {};
  };
  CHECK_THAT(refusal(random_model()), Contains("takes rows"));
  CHECK_THAT(refusal(signal_model(), {.learner = true}), Contains("does not learn"));
  CHECK_FALSE(host::implies_engine(*signal_model()));
  CHECK(host::implies_engine(*signal_model({.frames = 4})));
  CHECK(host::implies_engine(*layered_model(stacks_to_test().at(0))));
  CHECK(host::implies_engine(*signal_model({.framing = {.capacity = 70, .hop = 1, .length = 70}})));
}

}  // namespace
}  // namespace polycirc::test
