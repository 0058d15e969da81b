#include <set>

#include "polycirc/bits/operations.hpp"
#include "polycirc/learn/circuit_lens.hpp"
#include "polycirc/models/batch_classifier.hpp"
#include "polycirc/models/counter_optimiser.hpp"
#include "polycirc/models/sliding_optimiser.hpp"
#include "polycirc/models/table_circuits.hpp"
#include "polycirc/models/wiring_optimiser.hpp"
#include "tests/support/checks.hpp"

namespace polycirc::test {
namespace {

using Integer = Integers::Value;

/// A network as the parameters of `table_polynomial`: its entries, then one-hot selectors.
std::vector<Integer> parameters_of(const TableNetwork& network) {
  std::vector<Integer> values;
  values.reserve(network.weight_count());
  for (std::size_t i = 0; i < network.weight_count(); ++i) values.push_back(network.weight(i));
  for (std::size_t pin = 0; pin < network.parts().pins.size(); ++pin) {
    for (std::uint32_t f = 0; f < network.input_bits(); ++f) {
      values.push_back(network.parts().pins[pin] == f ? 1 : 0);
    }
  }
  return values;
}

/// The optimiser's counters and credits, in the same order.
std::vector<Integer> state_of(const auto& optimiser) {
  const TableNetwork& network = optimiser.get();
  std::vector<Integer> values(optimiser.counters().begin(), optimiser.counters().end());
  for (std::uint32_t pin = 0; pin < network.parts().pins.size(); ++pin) {
    for (std::uint32_t f = 0; f < network.input_bits(); ++f) {
      values.push_back(optimiser.credit(pin / network.fan_in(), pin % network.fan_in(), f));
    }
  }
  return values;
}

/// A review leaves each credit as its lead over the pin's present bit.
void make_credits_relative(const TableNetwork& network, std::span<Integer> state) {
  const std::size_t bits = network.input_bits();
  for (std::size_t pin = 0; pin < network.parts().pins.size(); ++pin) {
    const auto credits = state.subspan(network.weight_count() + pin * bits, bits);
    const Integer present = credits[network.parts().pins[pin]];
    for (Integer& credit : credits) credit -= present;
  }
}

struct Trainer {
  Trainer(const WiringOptimiser::Settings& settings, Kernel kernel)
      : arena(expect(WiringOptimiser::bytes_needed(settings))),
        scores(settings.classes),
        learner(expect(WiringOptimiser::create(settings, kernel, arena)), TableLens(scores),
                SampledSoftmaxLoss({.margin = 2, .temperature_tenths = 8})) {}

  /// Shows it random rows whose label is the majority of three far-apart bits. Returns how many of
  /// the last thousand it got right.
  int learn_majority(int examples) {
    Random random(7);
    int right = 0;
    for (int left = examples; left > 0; --left) {
      const Bytes x = random_bits(learner.optimiser().get().input_bits(), random);
      const std::uint32_t label = x.front() + x[x.size() / 2] + x.back() >= 2 ? 1 : 0;
      if (learner.step(InputBits(x), label) == label && left <= 1000) ++right;
    }
    return right;
  }

  HeapArena arena;
  Numbers scores;
  TableTrainer learner;
};

TEST_CASE("the trainer's changes are the generic reverse derivative over the integers") {
  const Kernel kernel = GENERATE(from_range(all_kernels()));
  const unsigned fan_in = GENERATE(range(2U, 7U));
  // With three bits, the larger tables have to read some twice.
  const std::uint32_t bits = GENERATE(3U, 37U, 420U);
  CAPTURE(kernel.name(), fan_in, bits);
  constexpr std::uint32_t examples = 9;
  Trainer trainer({.input_bits = bits,
                   .classes = 2,
                   .tables_per_class = 2,
                   .fan_in = fan_in,
                   .review_period = examples,
                   .move_lead = 4000},
                  kernel);
  WiringOptimiser& optimiser = trainer.learner.optimiser();
  const TableNetwork& network = optimiser.get();
  std::vector<std::int32_t> input_change(bits);
  TableLens fast(trainer.scores, input_change);

  HeapArena circuit_memory(circuit_bytes<Integers>(table_polynomial_size(network)));
  const Circuit<Integers> polynomial = expect(table_polynomial(network, circuit_memory));
  HeapArena lens_memory(CircuitLens<Integers>::bytes_needed(polynomial));
  auto generic = expect(
      CircuitLens<Integers>::create(polynomial, polynomial.input_count() - bits, lens_memory));

  // A mini-batch: every example is differentiated at the same parameters, and then all are learnt.
  Random random(fan_in);
  std::vector<std::pair<Bytes, VoteChange>> shown;
  std::vector<Integer> expected = state_of(optimiser);
  const std::vector<Integer> parameters = parameters_of(network);
  for (std::uint32_t example = 0; example < examples; ++example) {
    const std::uint32_t raised = random.below(2);
    const auto& [x, votes] =
        shown.emplace_back(random_bits(bits, random), VoteChange{raised, 1 - raised});
    const std::vector<Integer> point(x.begin(), x.end());
    const Scores scores = fast.get(network, x);
    REQUIRE(std::vector<Integer>(scores.begin(), scores.end()) ==
            to_vector(generic.get(parameters, point)));

    std::vector<Integer> delta(2, -1);
    delta[votes.raised] = 1;
    const auto changes = generic.put(parameters, point, delta);
    for (std::size_t i = 0; i < expected.size(); ++i) expected[i] += changes.parameters[i];
    fast.put(network, x, votes);
    REQUIRE(std::vector<Integer>(input_change.begin(), input_change.end()) ==
            to_vector(changes.input));
  }
  optimiser.set_step(1);
  for (const auto& [x, votes] : shown) optimiser.put(fast.put(network, x, votes).parameters);
  make_credits_relative(network, expected);
  CHECK(state_of(optimiser) == expected);
}

TEST_CASE("a wide table's changes are the generic reverse derivative too, in both optimisers") {
  const Kernel kernel = GENERATE(from_range(all_kernels()));
  const auto [fan_in, weight_bits, classes] =
      GENERATE(table<unsigned, unsigned, std::uint32_t>({{2, 1, 3}, {4, 3, 11}, {6, 8, 2}}));
  CAPTURE(kernel.name(), fan_in);
  constexpr std::uint32_t examples = 9;
  constexpr std::uint32_t bits = 37;
  Trainer trainer({.input_bits = bits,
                   .classes = classes,
                   .tables_per_class = 2,
                   .fan_in = fan_in,
                   .review_period = examples,
                   .move_lead = 4000,
                   .weight_bits = weight_bits},
                  kernel);
  WiringOptimiser& optimiser = trainer.learner.optimiser();
  optimiser.set_step(1);
  const TableNetwork& network = optimiser.get();
  std::vector<std::int32_t> input_change(bits);
  TableLens fast(trainer.scores, input_change);
  HeapArena memory(CounterOptimiser::bytes_needed(network, CounterFormat(8)));
  CounterOptimiser device = expect(CounterOptimiser::create(network, CounterFormat(8), {}, memory));
  std::vector<Integer> on_device(network.weight_count());
  for (std::size_t i = 0; i < on_device.size(); ++i) on_device[i] = device.counter(i);

  HeapArena circuit_memory(circuit_bytes<Integers>(table_polynomial_size(network)));
  const Circuit<Integers> polynomial = expect(table_polynomial(network, circuit_memory));
  HeapArena lens_memory(CircuitLens<Integers>::bytes_needed(polynomial));
  auto generic = expect(
      CircuitLens<Integers>::create(polynomial, polynomial.input_count() - bits, lens_memory));

  // Each example is differentiated at the weights that the ones before it left.
  Random random(fan_in);
  std::vector<Integer> expected = state_of(optimiser);
  for (std::uint32_t example = 0; example < examples; ++example) {
    const std::uint32_t raised = random.below(classes);
    const VoteChange votes{raised, (raised + 1 + random.below(classes - 1)) % classes};
    const Bytes x = random_bits(bits, random);
    const std::vector<Integer> point(x.begin(), x.end());
    const std::vector<Integer> parameters = parameters_of(network);
    const Scores scores = fast.get(network, x);
    REQUIRE(std::vector<Integer>(scores.begin(), scores.end()) ==
            to_vector(generic.get(parameters, point)));

    std::vector<Integer> delta(classes);
    delta[votes.raised] = 1;
    delta[votes.lowered] = -1;
    const auto changes = generic.put(parameters, point, delta);
    for (std::size_t i = 0; i < expected.size(); ++i) expected[i] += changes.parameters[i];
    for (std::size_t i = 0; i < on_device.size(); ++i) on_device[i] += changes.parameters[i];
    optimiser.put(fast.put(network, x, votes).parameters);
    device.put(NetworkChange(device.get(), x, votes));
    REQUIRE(std::vector<Integer>(input_change.begin(), input_change.end()) ==
            to_vector(changes.input));
  }
  make_credits_relative(network, expected);
  CHECK(state_of(optimiser) == expected);
  for (std::size_t i = 0; i < on_device.size(); ++i) {
    REQUIRE(device.counter(i) == on_device[i]);
    REQUIRE(device.get().weight(i) == (on_device[i] + 128) >> (8 - weight_bits));
  }
}

TEST_CASE("a sliding table's changes are the generic reverse derivative of copied parameters") {
  const unsigned fan_in = GENERATE(2U, 5U, 6U);
  const Slide slide = fan_in == 5 ? Slide{9, 1, 6, 1} : Slide{4, 4, 2, 3};
  const SlidingOptimiser::Settings settings{.slide = slide,
                                            .planes = 2,
                                            .classes = 2,
                                            .tables_per_class = 2,
                                            .fan_in = fan_in,
                                            .move_lead = 1U << 20};
  HeapArena first_memory(expect(SlidingOptimiser::bytes_needed(settings)));
  const SlidingOptimiser first =
      expect(SlidingOptimiser::create(settings, Kernel::best(), first_memory));
  const TableNetwork& start = first.get();
  const std::uint32_t bits = start.input_bits();
  HeapArena circuit_memory(circuit_bytes<Integers>(table_polynomial_size(start)));
  const Circuit<Integers> polynomial = expect(table_polynomial(start, circuit_memory));
  HeapArena lens_memory(CircuitLens<Integers>::bytes_needed(polynomial));
  auto generic = expect(
      CircuitLens<Integers>::create(polynomial, polynomial.input_count() - bits, lens_memory));
  Numbers scores(2);
  std::vector<std::int32_t> input_change(bits);
  TableLens fast(scores, input_change);

  // Eight examples, each shown so often that they make one review.
  constexpr int examples = 8;
  constexpr int showings = SlidingOptimiser::review_period / examples;
  Random random(fan_in);
  std::vector<std::pair<Bytes, VoteChange>> shown;
  const std::vector<Integer> parameters = parameters_of(start);
  std::vector<Integer> expected(first.counters().begin(), first.counters().end());
  expected.resize(parameters.size());
  for (int example = 0; example < examples; ++example) {
    const std::uint32_t raised = random.below(2);
    const auto& [x, votes] =
        shown.emplace_back(random_bits(bits, random), VoteChange{raised, 1 - raised});
    const std::vector<Integer> point(x.begin(), x.end());
    fast.get(start, x);
    REQUIRE(std::vector<Integer>(scores.begin(), scores.end()) ==
            to_vector(generic.get(parameters, point)));
    std::vector<Integer> delta(2, -1);
    delta[raised] = 1;
    const auto changes = generic.put(parameters, point, delta);
    constexpr Integer most = SlidingOptimiser::most_positions;
    for (std::size_t i = 0; i < expected.size(); ++i) {
      const Integer change = changes.parameters[i];
      expected[i] +=
          showings * (i < start.weight_count() ? std::clamp(change, -most, most) : change);
    }
    fast.put(start, x, votes);
    REQUIRE(std::vector<Integer>(input_change.begin(), input_change.end()) ==
            to_vector(changes.input));
  }
  make_credits_relative(start, expected);
  for (std::size_t i = start.weight_count(); i < expected.size(); ++i) {
    if (!slide.has_room_at(static_cast<std::uint32_t>((i - start.weight_count()) % bits)))
      expected[i] = 0;
  }

  for (const Kernel kernel : all_kernels()) {
    CAPTURE(kernel.name(), fan_in);
    HeapArena memory(expect(SlidingOptimiser::bytes_needed(settings)));
    SlidingOptimiser optimiser = expect(SlidingOptimiser::create(settings, kernel, memory));
    optimiser.set_step(1);
    for (int showing = 0; showing < showings; ++showing) {
      for (const auto& [x, votes] : shown) optimiser.put({optimiser.get(), x, votes});
    }
    CHECK(state_of(optimiser) == expected);
  }
}

TEST_CASE("learned wiring finds three bits among three hundred, and frozen wiring does not") {
  const WiringOptimiser::Settings settings{
      .input_bits = 300, .classes = 2, .tables_per_class = 10, .fan_in = 4};
  Trainer free(settings, Kernel::best());
  CHECK(free.learn_majority(12'000) > 990);
  const TableNetwork& network = free.learner.optimiser().get();
  for (std::uint32_t t = 0; t < network.table_count(); ++t) {
    CHECK(std::set{network.pin(t, 0), network.pin(t, 1), network.pin(t, 2), network.pin(t, 3)}
              .size() == 4);
  }

  Trainer frozen(settings, Kernel::best());
  frozen.learner.optimiser().freeze_wiring();
  CHECK(frozen.learn_majority(12'000) < 850);
}

TEST_CASE("every kernel trains the same network, with all the credits or a bounded share") {
  const unsigned weight_bits = GENERATE(0U, 2U);
  WiringOptimiser::Settings settings{.input_bits = 75,
                                     .classes = 2,
                                     .tables_per_class = weight_bits == 0 ? 10U : 20U,
                                     .review_period = 20,
                                     .weight_bits = weight_bits};
  const std::size_t unbounded = expect(WiringOptimiser::bytes_needed(settings));
  if (GENERATE(false, true)) {
    settings.max_candidates = 32;
    CHECK(expect(WiringOptimiser::bytes_needed(settings)) < unbounded * 2 / 3);
  }
  std::set<std::vector<Integer>> results;
  for (const Kernel kernel : all_kernels()) {
    Trainer trainer(settings, kernel);
    CHECK(trainer.learn_majority(3100) > 900);
    results.insert(state_of(trainer.learner.optimiser()));
  }
  CHECK(results.size() == 1);
}

TEST_CASE("a batch classifier follows a network that is learning") {
  const Kernel kernel = GENERATE(from_range(all_kernels()));
  Trainer trainer({.input_bits = 40, .classes = 2, .tables_per_class = 9, .review_period = 10},
                  kernel);
  const TableNetwork& network = trainer.learner.optimiser().get();
  HeapArena arena(BatchClassifier::bytes_needed(network));
  BatchClassifier classifier = expect(BatchClassifier::create(network, kernel, arena));
  trainer.learn_majority(500);

  Random random(1);
  std::vector<Word> words(70);
  for (Word& word : words) word = random.next();
  const ConstBitMatrix rows(words, words.size(), 40);
  Numbers scores(2 * words.size());
  REQUIRE(classifier.score(network, rows, scores) == Status::ok);
  Bytes bits(40);
  for (std::size_t row = 0; row < words.size(); ++row) {
    expect(unpack(rows[row], bits));
    REQUIRE(to_vector(trainer.learner.model().get(network, bits)) ==
            Numbers{scores[2 * row], scores[2 * row + 1]});
  }
  CHECK(classifier.score(random_model()->network(), rows, scores) == Status::size_mismatch);
}

TEST_CASE("the optimiser refuses settings past its limits before it takes any memory") {
  const auto status = [](std::uint32_t bits, std::uint32_t classes, std::uint32_t tables) {
    return WiringOptimiser::bytes_needed({bits, classes, tables}).status();
  };
  CHECK(status(8, 1, 4) == Status::invalid_argument);
  CHECK(status(0, 2, 4) == Status::invalid_argument);
  CHECK(status(8, 2, limits::tables) == Status::past_limit);
  HeapArena small(100);
  CHECK(WiringOptimiser::create({8, 2, 4}, Kernel::best(), small).status() ==
        Status::out_of_memory);
}

TEST_CASE("the sampled loss lowers each class as often as the softmax says") {
  SampledSoftmaxLoss loss({.margin = 3, .temperature_tenths = 20, .seed = 1});
  const Numbers scores = {50, 45, 47, 0};
  constexpr int draws = 40'000;
  std::vector<double> lowered(4);
  for (int i = 0; i < draws; ++i) lowered[loss.put(scores, 0).lowered] += 1.0 / draws;
  CHECK_THAT(lowered, Catch::Matchers::Approx(std::vector{0.4, 0.2, 0.4, 0.0}).margin(0.01));
}

TEST_CASE("the margin loss acts only on a lead below the margin, against the first best rival") {
  const MarginLoss loss(3);
  CHECK(loss.put(Numbers{4, 7, 4}, 1).is_zero());
  CHECK(loss.put(Numbers{4, 6, 4}, 1).lowered == 0);
  CHECK(loss.put(Numbers{9, 8, 8}, 0).lowered == 1);
  CHECK(loss.put(Numbers{0, 2, 9}, 0).lowered == 2);
}

TEST_CASE("counters saturate at each width, and leave their neighbours alone") {
  const unsigned bits = GENERATE(range(2U, 9U));
  const StoredModel model = random_model({.fan_in = GENERATE(2U, 4U)});
  const TableNetwork& network = model->network();
  const CounterFormat format(bits);
  HeapArena arena(CounterOptimiser::bytes_needed(network, format));
  CounterOptimiser optimiser = expect(CounterOptimiser::create(network, format, {}, arena));
  for (std::uint32_t t = 0; t < 3; ++t)
    CHECK(optimiser.get().truth_table(t) == network.truth_table(t));

  const std::size_t index = (std::size_t{1} << network.fan_in()) + 2;
  const int neighbour = optimiser.counter(index + 1);
  for (int i = 0; i < 300; ++i) optimiser.put(TableChange{.table = 1, .address = 2, .delta = 1});
  CHECK(optimiser.counter(index) == (1 << (bits - 1)) - 1);
  CHECK(optimiser.get().truth_table(1) == (network.truth_table(1) | 4U));
  for (int i = 0; i < 300; ++i) optimiser.put(TableChange{.table = 1, .address = 2, .delta = -1});
  CHECK(optimiser.counter(index) == -(1 << (bits - 1)));
  CHECK(optimiser.get().truth_table(1) == (network.truth_table(1) & ~std::uint64_t{4}));
  CHECK(optimiser.counter(index + 1) == neighbour);
}

}  // namespace
}  // namespace polycirc::test
