// Optimisers, losses, and the two ways of making a learner of them.

#include <cmath>

#include "polycirc/algebra/counting.hpp"
#include "polycirc/algebra/fixed.hpp"
#include "polycirc/learn/circuit_lens.hpp"
#include "polycirc/learn/functorial.hpp"
#include "polycirc/learn/losses.hpp"
#include "polycirc/learn/optimisers.hpp"
#include "polycirc/models/activations.hpp"
#include "polycirc/models/eval.hpp"
#include "polycirc/models/linear.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/lenses.hpp"

namespace polycirc::test {
namespace {

/// What an optimiser's `get` shows after each of the gradients 2 and -1, from a parameter of 1.
template <class Make>
Doubles trajectory(Make make) {
  Vector<Real, 1> p({1});
  auto optimiser = make(p);
  Doubles seen;
  for (const double gradient : {2, -1}) {
    optimiser.put(std::array{gradient});
    seen.push_back(optimiser.get()[0]);
  }
  return seen;
}

TEST_CASE("each optimiser takes the steps of its formula") {
  CHECK_THAT(trajectory([](auto& p) { return gradient_descent(p, 0.1); }), near({0.8, 0.9}));
  // The velocities are -0.2 and -0.08.
  CHECK_THAT(trajectory([](auto& p) { return descend(Momentum(p, 0.9), 0.1); }), near({0.8, 0.72}));
  CHECK_THAT(trajectory([](auto& p) { return descend(Nesterov(p, 0.9), 0.1); }),
             near({0.62, 0.648}));
  CHECK_THAT(trajectory([](auto& p) { return descend(Adagrad(p, 0.1)); }),
             near({0.9, 0.9 + 0.1 / std::sqrt(5)}, 1e-8));

  const double spread = std::sqrt((0.999 * 0.001 * 4 + 0.001) / (1 - 0.999 * 0.999));
  CHECK_THAT(trajectory([](auto& p) { return descend(Adam(p, {.step = 0.1})); }),
             near({0.9, 0.9 - 0.1 * (0.08 / 0.19) / spread}, 1e-8));
  const double first = 1 - 0.1 * (0.9 * 0.2 / 0.19 + 2) / 2;
  CHECK_THAT(trajectory([](auto& p) { return descend(Nadam(p, {.step = 0.1})); }),
             near({first, first - 0.1 * (0.9 * 0.08 / 0.271 - 0.1 / 0.19) / spread}, 1e-8));
}

TEMPLATE_TEST_CASE("every optimiser learns XOR", "", Real, Fixed<20>) {
  using S = TestType;
  const auto network = dense<S, 2, 8, Relu>() >> dense<S, 8, 2>();
  const auto learns = [&](auto make) {
    Random random(2);
    auto parameters = random_parameters(network, random);
    Learner learner(make(parameters), network, SoftmaxCrossEntropyLoss<S, 2>());
    int right = 0;
    for (std::int32_t step = 0; step < 1200; ++step) {
      const std::array x = {S::ratio(step % 2 * 2 - 1, 1), S::ratio(step / 2 % 2 * 2 - 1, 1)};
      const std::size_t label = x[0] == x[1] ? 0 : 1;
      const bool sure = S::less(S::ratio(9, 10), learner.step(x, one_hot<S, 2>(label))[label]);
      right = sure ? right + 1 : 0;
    }
    return right > 100;
  };
  CHECK(learns([](auto& p) { return gradient_descent(p, S::ratio(1, 20)); }));
  CHECK(learns([](auto& p) { return descend(Nesterov(p, S::ratio(1, 2)), S::ratio(1, 40)); }));
  CHECK(learns([](auto& p) { return descend(Adagrad(p, S::ratio(1, 5))); }));
  CHECK(learns([](auto& p) { return descend(Adam(p, {.step = S::ratio(1, 100)})); }));
  CHECK(learns([](auto& p) { return descend(Nadam(p, {.step = S::ratio(1, 100)})); }));
}

TEST_CASE("a saturating counter outvotes the noisy label that overwrites plain ascent") {
  Vector<Integers, 2> counted;
  Learner steady(SaturatingCounters(counted, CounterFormat(3)), Eval<Integers, 1, 1>(),
                 DifferenceLoss<Integers, 1>());
  steady.optimiser().put(std::array<std::int64_t, 2>{-1000, 1000});
  CHECK(steady.optimiser().counter(0) == -4);
  CHECK(steady.optimiser().counter(1) == 3);
  steady.step(std::array<std::int64_t, 1>{1}, std::array<std::int64_t, 1>{0});
  CHECK(steady.optimiser().counter(1) == 2);
  CHECK(to_vector(counted) == Values<Integers>{0, 1});

  Vector<Z2, 2> plain({0, 1});
  Learner(ascent(plain), Eval<Z2, 1, 1>(), XorLoss<1>()).step(Bytes{1}, Bytes{0});
  CHECK(to_vector(plain) == Bytes{0, 0});
}

TEST_CASE("each loss gives the change of its formula, and its inverse gives the label back") {
  const Doubles output = {0.5, 0.25, 0.25, 2};
  const Doubles label = {0, 1, 0.5, 1};
  const auto check = [&](auto loss, const Doubles& expected) {
    CHECK_THAT(to_vector(loss.put(output, label)), near(expected));
    CHECK_THAT(to_vector(loss.invert(output, expected)), near(label));
  };
  check(DifferenceLoss<Real, 4>(), {-0.5, 0.75, 0.25, -1});
  check(QuadraticLoss<Real, 4>(), {0.5, -0.75, -0.25, 1});
  check(MeanSquaredLoss<Real, 4>(), {0.25, -0.375, -0.125, 0.5});
  check(CrossEntropyLoss<Real, 4>(), {0, -4, -2, -0.5});
  CHECK(to_vector(XorLoss<3>().put(Bytes{1, 1, 0}, Bytes{1, 0, 1})) == Bytes{0, 1, 1});
  CHECK(to_vector(ClampedDifferenceLoss<Sat<9>, 2>().put(Numbers{2, 7}, Numbers{5, 5})) ==
        Numbers{3, 0});

  Softmax<Real, 4> layer;
  SoftmaxCrossEntropyLoss<Real, 4> both;
  CrossEntropyLoss<Real, 4> entropy;
  const Doubles probabilities = to_vector(layer.get({}, output));
  CHECK(to_vector(both.get(output)) == probabilities);
  CHECK_THAT(to_vector(both.put(output, label)),
             near(to_vector(layer.put({}, output, entropy.put(probabilities, label)).input)));
}

TEST_CASE("a batch's loss applies softmax to each example") {
  auto loss = batch_loss<2>(SoftmaxCrossEntropyLoss<Real, 2>());
  CHECK(to_vector(loss.get(Doubles{1, 1, 9, 9})) == Doubles{0.5, 0.5, 0.5, 0.5});
  CHECK(to_vector(loss.put(Doubles{1, 1, 9, 9}, Doubles{1, 0, 0, 1})) ==
        Doubles{-0.5, 0.5, 0.5, -0.5});
}

/// Two layers, f and g, with the same parameters both apart and together.
struct TwoLayers {
  TwoLayers() { std::ranges::copy(of_g, std::ranges::copy(of_f, of_both.begin()).out); }
  Doubles sample(std::size_t count) { return random_values<Real>(count, random); }
  [[nodiscard]] Doubles apart() const { return joined(to_vector(of_f), of_g); }

  decltype(dense<Real, 2, 4, Sigmoid>()) f = dense<Real, 2, 4, Sigmoid>();
  decltype(dense<Real, 4, 3>()) g = dense<Real, 4, 3>();
  Random random{1};
  Vector<Real, 12> of_f = random_parameters(f, random);
  Vector<Real, 15> of_g = random_parameters(g, random);
  Vector<Real, 27> of_both;
};

TEST_CASE_METHOD(TwoLayers, "a learning-rate lens after an error circuit is gradient descent") {
  // The label is the parameter of sum((ŷ - y)^2) / 2.
  const Built<Real> error(6, [](CircuitBuilder<Real>& b) {
    Wire sum = b.constant(0);
    for (std::size_t i = 0; i < 3; ++i) {
      const Wire gap = subtract(b, b.input(3 + i), b.input(i));
      sum = b.add(sum, b.multiply(gap, gap));
    }
    b.output(b.multiply(sum, b.constant(0.5)));
  });
  HeapArena arena(ample_bytes);
  Vector<Real, 27> by_lens = of_both;
  Learner cruttwell(
      Momentum(by_lens, 0.5), f >> g,
      with_rate(ErrorLoss(expect(CircuitLayer<Real, 3, 3, 1>::create(error, arena))), 0.1));
  Learner usual(descend(Momentum(of_both, 0.5), 0.1), f >> g, QuadraticLoss<Real, 3>());
  for (int step = 0; step < 5; ++step) {
    const Doubles x = sample(2);
    const Doubles y = sample(3);
    cruttwell.step(x, y);
    usual.step(x, y);
  }
  CHECK_THAT(to_vector(by_lens), near(to_vector(of_both)));
  CHECK_THAT(to_vector(by_lens), !near(apart(), 1e-3));
}

/// Whether Gb(f) then Gb(g) learns and hands back what Gb(f >> g) does, over several steps.
template <class Make, class AfterF, class BeforeG, class Last>
bool composes(Make make, AfterF after_f, BeforeG before_g, Last last) {
  TwoLayers t;
  auto parts = FunctorialLearner(make(t.of_f), t.f, after_f, QuadraticLoss<Real, 2>()) >>
               FunctorialLearner(make(t.of_g), t.g, last, before_g);
  FunctorialLearner whole(make(t.of_both), t.f >> t.g, last, QuadraticLoss<Real, 2>());
  bool same = true;
  for (std::size_t step = 0; step < 5; ++step) {
    const Doubles x = t.sample(2);
    const auto y = one_hot<Real, 3>(step % 3);
    const Doubles desired = to_vector(teach(whole, x, y));
    REQUIRE(desired != x);
    same = near(desired).match(to_vector(teach(parts, x, y))) && same;
  }
  return same && near(t.apart()).match(to_vector(t.of_both));
}

const auto plain_descent = [](auto& p) { return gradient_descent(p, 0.1); };
const auto with_momentum = [](auto& p) { return descend(Momentum(p, 0.9), 0.1); };
const auto with_nesterov = [](auto& p) { return descend(Nesterov(p, 0.9), 0.1); };
const auto with_adagrad = [](auto& p) { return descend(Adagrad(p, 0.1)); };

TEST_CASE("the construction is functorial, and jointly so for classification") {
  const QuadraticLoss<Real, 4> quadratic;
  const MeanSquaredLoss<Real, 4> mean_squared;
  const CrossEntropyLoss<Real, 4> entropy;
  const QuadraticLoss<Real, 3> last;
  CHECK(composes(plain_descent, quadratic, quadratic, last));
  CHECK(composes(with_momentum, quadratic, quadratic, last));
  CHECK(composes(with_nesterov, quadratic, quadratic, last));
  CHECK(composes(with_adagrad, quadratic, quadratic, last));
  CHECK(composes(plain_descent, mean_squared, mean_squared, MeanSquaredLoss<Real, 3>()));
  CHECK(composes(plain_descent, entropy, entropy, CrossEntropyLoss<Real, 3>()));

  const SoftmaxCrossEntropyLoss<Real, 3> classifying;
  CHECK(composes(plain_descent, quadratic, quadratic, classifying));
  CHECK(composes(plain_descent, quadratic, quadratic, CrossEntropyLoss<Real, 3>()));
  // Not with a classifying loss on both, nor with losses that do not cancel.
  CHECK(!composes(plain_descent, SoftmaxCrossEntropyLoss<Real, 4>(), quadratic, classifying));
  CHECK(!composes(plain_descent, mean_squared, quadratic, last));
}

TEST_CASE("over Z2 it is functorial exactly, in sequence and side by side") {
  Random random(GENERATE(1U, 2U, 3U));
  Vector<Z2, 8> of_f;
  Vector<Z2, 8> of_g;
  Vector<Z2, 16> of_both;
  const Eval<Z2, 2, 2> table;
  const auto learner = [](auto& p, auto model) {
    return FunctorialLearner(ascent(p), model, XorLoss<model.output_count>(),
                             XorLoss<model.input_count>());
  };
  const auto check = [&](auto parts, auto whole) {
    for (int step = 0; step < 20; ++step) {
      const Bytes x = random_values<Z2>(whole.input_count, random);
      const Bytes y = random_values<Z2>(whole.output_count, random);
      REQUIRE(to_vector(teach(parts, x, y)) == to_vector(teach(whole, x, y)));
    }
    CHECK(joined(to_vector(of_f), of_g) == to_vector(of_both));
  };
  check(beside(learner(of_f, table), learner(of_g, table)), learner(of_both, beside(table, table)));
  check(learner(of_f, table) >> learner(of_g, table), learner(of_both, table >> table));
}

/// Whether a learner that has taken a step is changed, or changes its input, by a correct label.
template <class Make, class Loss, class InputLoss = QuadraticLoss<Real, 2>>
bool keeps_get_put(Make make, Loss loss, InputLoss input_loss = {}) {
  TwoLayers t;
  FunctorialLearner learner(make(t.of_both), t.f >> t.g, loss, input_loss);
  const Doubles x = t.sample(2);
  teach(learner, x, one_hot<Real, 3>(0));
  const Doubles before = to_vector(t.of_both);
  const Doubles desired = to_vector(teach(learner, x, to_vector(predict(learner, x))));
  return near(x).match(desired) && near(before).match(to_vector(t.of_both));
}

TEST_CASE("GetPut holds and fails where Nakamura and others say") {
  const QuadraticLoss<Real, 3> quadratic;
  CHECK(keeps_get_put(plain_descent, quadratic));
  CHECK(keeps_get_put(plain_descent, MeanSquaredLoss<Real, 3>(), MeanSquaredLoss<Real, 2>()));
  CHECK(keeps_get_put(plain_descent, SoftmaxCrossEntropyLoss<Real, 3>()));
  CHECK(!keeps_get_put(plain_descent, CrossEntropyLoss<Real, 3>()));
  CHECK(!keeps_get_put(plain_descent, quadratic, CrossEntropyLoss<Real, 2>()));
  CHECK(!keeps_get_put(with_momentum, quadratic));
  CHECK(!keeps_get_put(with_nesterov, quadratic));
  CHECK(!keeps_get_put([](auto& p) { return descend(Adam(p)); }, quadratic));
}

TEST_CASE("Adagrad has state and yet keeps GetPut, since a zero gradient moves nothing") {
  // Remark 63 counts it among those that fail, but the formula of Example 28 does not.
  CHECK(keeps_get_put(with_adagrad, QuadraticLoss<Real, 3>()));
}

TEST_CASE_METHOD(TwoLayers, "differently trained learners learn together, and then dream") {
  auto pair = FunctorialLearner(descend(Adam(of_f, {.step = 0.05})), f, QuadraticLoss<Real, 4>(),
                                QuadraticLoss<Real, 2>()) >>
              FunctorialLearner(with_momentum(of_g), g, SoftmaxCrossEntropyLoss<Real, 3>(),
                                QuadraticLoss<Real, 4>());
  const std::vector<Doubles> points = {{1, 0}, {0, 1}, {-1, -1}};
  for (std::size_t step = 0; step < 300; ++step)
    teach(pair, points[step % 3], one_hot<Real, 3>(step % 3));
  for (std::size_t c = 0; c < 3; ++c) CHECK(predict(pair, points[c])[c] > 0.95);

  const Doubles weights = apart();
  Vector<Real, 2> dream({1, 0});
  Learner dreamer(gradient_descent(dream, 0.1), Dreaming(f >> g),
                  SoftmaxCrossEntropyLoss<Real, 3>());
  for (int step = 0; step < 200; ++step) dreamer.step(weights, one_hot<Real, 3>(2));
  CHECK(predict(pair, dream)[2] > 0.95);
  CHECK(apart() == weights);
}

}  // namespace
}  // namespace polycirc::test
