// Ways of joining lenses.

#include "tests/support/lenses.hpp"
#include "polycirc/circuit/compose.hpp"
#include "polycirc/learn/circuit_lens.hpp"
#include "polycirc/learn/losses.hpp"
#include "polycirc/learn/optimisers.hpp"
#include "polycirc/models/counter_optimiser.hpp"
#include "polycirc/models/linear.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

using Z = Integers;
using Whole = Values<Z>;

template <std::size_t P, std::size_t I, std::size_t O>
CircuitLayer<Z, P, I, O> layer_of(const Circuit<Z>& f, Arena& arena) {
  return expect(CircuitLayer<Z, P, I, O>::create(f, arena));
}

TEST_CASE("joining the lenses of circuits gives the lens of the joined circuits") {
  const std::uint64_t seed = GENERATE(range(0U, 10U));
  HeapArena arena(ample_bytes);
  const auto f = random_circuit<Z>({2 + 3, 20, 4}, seed, arena, Generators::all);
  const auto g = random_circuit<Z>({1 + 4, 20, 2}, seed + 50, arena, Generators::all);
  // f's parameters are inputs 0 and 1, g's is 2, and f's input is 3 to 5.
  const auto join = [&](bool in_sequence) {
    return [&, in_sequence](CircuitBuilder<Z>& b) {
      const auto in_f = b.append(f, [&](std::size_t i) { return b.input(i < 2 ? i : i + 1); });
      const auto in_g = b.append(g, [&](std::size_t i) {
        return i == 0 ? b.input(2) : in_sequence ? in_f(f.outputs()[i - 1]) : b.input(5 + i);
      });
      for (const Wire wire : f.outputs().first(in_sequence ? 0 : 4)) b.output(in_f(wire));
      for (const Wire wire : g.outputs()) b.output(in_g(wire));
    };
  };
  const auto expected = [&](const Circuit<Z>& both, const auto& at) {
    return joined(run(both, joined(at.p, at.x)),
                  run(expect(reverse(both, arena)), joined(at.p, at.x, at.change)));
  };

  auto sequence = layer_of<2, 3, 4>(f, arena) >> layer_of<1, 4, 2>(g, arena);
  const Arguments first(sequence, seed);
  CHECK(first.through(sequence) == expected(Built<Z>(6, join(true)), first));

  auto parallel = beside(layer_of<2, 3, 4>(f, arena), layer_of<1, 4, 2>(g, arena));
  const Arguments second(parallel, seed);
  CHECK(second.through(parallel) == expected(Built<Z>(10, join(false)), second));
  CHECK(CircuitLayer<Z, 2, 3, 5>::create(f, arena).status() == Status::size_mismatch);
}

struct Counting : Layer<Counting, Z, 1, 1, 1> {
  explicit Counting(int& counter) : runs(&counter) {}
  void forward(Parameters p, Inputs x, Results y) const {
    ++*runs;
    y[0] = p[0] * x[0];
  }
  static void backward(const Point& at, const Slopes& change) {
    change.p[0] = at.x[0] * change.y[0];
    change.x[0] = at.p[0] * change.y[0];
  }
  int* runs;
};

TEST_CASE("a step of a deep composite runs each forward map once") {
  int runs = 0;
  const Counting one(runs);
  const auto four = one >> one >> (one >> one);
  const auto deep = batch<2>(share_parameters(four >> four) >> four);
  ParametersOf<decltype(deep)> parameters;
  Learner(ascent(parameters), deep, DifferenceLoss<Z, 2>()).step(Whole{1, 2}, Whole{3, 4});
  CHECK(runs == 2 * 12);
}

TEST_CASE("shared parameters get the sum of their changes, and a batch is such sharing") {
  int runs = 0;
  auto squared = share_parameters(Counting(runs) >> Counting(runs));
  CHECK(there_and_back(squared, {3}, {5}, {1}) == Whole{45, 30, 9});
  auto scaled = reparametrise(Linear<Z, 2, 1>(), Copy<Z, 1>());
  CHECK(there_and_back(scaled, {3}, {5, 2}, {10}) == Whole{21, 70, 30, 30});

  const auto layer = dense<Z, 3, 2>();
  auto three = batch<3>(layer);
  auto by_definition = share_parameters<3>(beside(layer, beside(layer, layer)));
  const Arguments at(three, GENERATE(1U, 2U, 3U));
  CHECK(at.through(three) == at.through(by_definition));
}

/// A user's lens in front of a table network: a learnt threshold, with a straight-through change.
struct Threshold {
  using Output = InputBits;

  InputBits get(std::span<const Z::Value> offsets, const Whole& x) {
    for (std::size_t i = 0; i < x.size(); ++i) bits[i] = x[i] + offsets[i] > 0 ? 1 : 0;
    return bits;
  }
  static auto put(std::span<const Z::Value> /*offsets*/, const Whole& /*x*/,
                  std::span<const std::int32_t> change) {
    return Changes<decltype(change), decltype(change)>{change, change};
  }

  std::array<std::uint8_t, 2> bits{};
};

TEST_CASE("the table network joins other lenses, with an optimiser for each") {
  // Class 0 votes when bit 0 is clear, and class 1 when it is set.
  const Numbers class_ends = {1, 2};
  const Numbers pins = {0, 1, 0, 1};
  const Bytes entries = {0b0101, 0b1010};
  const TableNetwork start =
      expect(TableNetwork::create({2, 2, std::span(class_ends), std::span(pins), entries}));
  const CounterFormat format(8);
  const Bytes firm = {100, 156, 100, 156, 156, 100, 156, 100};
  HeapArena arena(ample_bytes);
  Vector<Z, 2> offsets;
  Numbers scores(2);
  std::array<std::int32_t, 2> input_change{};
  Learner learner(
      OptimiserPair(ascent(offsets), expect(CounterOptimiser::create(start, format, firm, arena))),
      Threshold() >> TableLens(scores, input_change), MarginLoss(1));

  CHECK(learner.step(Whole{-5, 0}, 1U) == 0);
  CHECK(offsets[0] == 2);
  CHECK(learner.optimiser().second.counter(0) == 99);
  for (int step = 0; step < 9; ++step) learner.step(Whole{-5, 0}, 1U);
  CHECK(offsets[0] == 6);
  CHECK(learner.predict(Whole{-5, 0}) == 1);
}

TEST_CASE("parts that do not fit are one short error from the compiler", "[slow]") {
  const auto [statement, message, detail] = GENERATE(table<std::string, std::string, std::string>({
      {"dense<S, 4, 20>() >> dense<S, 10, 3>();", "shapes differ", "20 == 10"},
      {"Bias<S, 2>() >> Bias<Z2, 2>();", "different semirings", "Z2"},
      {"Learner(ascent(p), Bias<S, 2>(), DifferenceLoss<S, 3>());", "shapes differ", "2 == 3"},
      {"Learner(ascent(p), Bias<S, 2>(), DifferenceLoss<Z2, 2>());", "different semirings", "Z2"},
      {"Learner(ascent(p), Bias<S, 2>(), QuadraticLoss<S, 2>());", "use descend", "gradient"},
  }));
  const Sandbox sandbox;
  sandbox.add({{"misfit.cpp",
                "#include <polycirc/learn/losses.hpp>\n#include <polycirc/models/linear.hpp>\n"
                "using namespace polycirc;\nusing S = Integers;\nvoid f(Vector<S, 2> p) { " +
                    statement + " }\n"}});
  const Outcome outcome =
      sandbox.attempt({"g++", "-std=c++20", "-fsyntax-only", "-fno-diagnostics-show-caret", "-I",
                       project_file("core/include"), "misfit.cpp"});
  CHECK_THAT(outcome.errors, Contains(message) && Contains(detail));
  CHECK(outcome.errors.find("error:") == outcome.errors.rfind("error:"));
  CAPTURE(outcome.errors);
  CHECK(std::ranges::count(outcome.errors, '\n') < 10);
}

}  // namespace
}  // namespace polycirc::test
