#include "polycirc/circuit/compose.hpp"
#include "polycirc/circuit/reverse.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/circuits.hpp"

namespace polycirc::test {
namespace {

/// a + b * epsilon, where epsilon squared is 0. Running a circuit on these differentiates it,
/// with nothing in common with `reverse`.
template <class S>
struct Dual {
  using Value = std::pair<typename S::Value, typename S::Value>;
  static Value zero() { return {S::zero(), S::zero()}; }
  static Value one() { return {S::one(), S::zero()}; }
  static Value add(Value x, Value y) {
    return {S::add(x.first, y.first), S::add(x.second, y.second)};
  }
  static Value multiply(Value x, Value y) {
    return {S::multiply(x.first, y.first),
            S::add(S::multiply(x.first, y.second), S::multiply(x.second, y.first))};
  }
  static Value negate(Value x) { return {S::negate(x.first), S::negate(x.second)}; }
};

TEST_CASE("a circuit computes its polynomial") {
  HeapArena arena(ample_bytes);
  const auto recipe = [](CircuitBuilder<Integers>& b) {
    const Wire square = b.multiply(b.input(0), b.input(0));
    b.output(b.add(b.multiply(b.constant(3), square), b.negate(b.input(1))));
    b.output(b.input(1));
  };
  const Circuit<Integers> f = expect(build_circuit<Integers>(2, recipe, arena));
  CHECK(run(f, {5, 7}) == Values<Integers>{68, 7});
  CHECK(run(expect(reverse(f, arena)), {5, 7, 2, 10}) == Values<Integers>{60, 8});
}

TEST_CASE("x * x and x are one function over Z2 but have different reverse derivatives") {
  HeapArena arena(ample_bytes);
  const Circuit<Z2> square = expect(build_circuit<Z2>(
      1, [](auto& b) { b.output(b.multiply(b.input(0), b.input(0))); }, arena));
  const Circuit<Z2> wire = expect(build_circuit<Z2>(
      1, [](auto& b) { b.output(b.input(0)); }, arena));
  CHECK(run(square, {1}) == run(wire, {1}));
  CHECK(run(expect(reverse(square, arena)), {1, 1}) == Values<Z2>{0});
  CHECK(run(expect(reverse(wire, arena)), {1, 1}) == Values<Z2>{1});
}

TEMPLATE_TEST_CASE("R[f] is the transposed Jacobian, in linear size", "", Z2, Integers) {
  using S = TestType;
  const std::uint64_t seed = GENERATE(range(0U, 40U));
  const CircuitSize size{4, seed * 2, 3};
  HeapArena arena(ample_bytes);
  const Circuit<S> f = random_circuit<S>(size, seed, arena);
  const Circuit<Dual<S>> dual = random_circuit<Dual<S>>(size, seed, arena);
  HeapArena exact(reverse_bytes(f));
  const Circuit<S> r = expect(reverse(f, exact));
  CHECK(r.gate_count() <= 4 * f.gate_count() + f.output_count() + 1);

  Random random(seed);
  const Values<S> x = random_values<S>(4, random);
  const Values<S> change = random_values<S>(3, random);
  Values<S> expected(4, S::zero());
  for (std::size_t i = 0; i < 4; ++i) {
    Values<Dual<S>> point;
    for (std::size_t j = 0; j < 4; ++j) point.emplace_back(x[j], i == j ? S::one() : S::zero());
    const Values<Dual<S>> slopes = run(dual, point);
    for (std::size_t j = 0; j < 3; ++j) {
      expected[i] = S::add(expected[i], S::multiply(slopes[j].second, change[j]));
    }
  }
  CHECK(run(r, joined(x, change)) == expected);
}

TEST_CASE("compose and tensor mean what they say") {
  using S = Integers;
  const std::uint64_t seed = GENERATE(range(0U, 20U));
  HeapArena arena(ample_bytes);
  const Circuit<S> f = random_circuit<S>({3, seed, 4}, seed, arena, Generators::all);
  const Circuit<S> g = random_circuit<S>({4, 15, 2}, seed + 100, arena, Generators::all);
  Random random(seed);
  const Values<S> x = random_values<S>(3, random);
  const Values<S> y = random_values<S>(4, random);

  HeapArena exact(circuit_bytes<S>(compose_size(f, g)) + circuit_bytes<S>(tensor_size(f, g)));
  CHECK(run(expect(compose(f, g, exact)), x) == run(g, run(f, x)));
  CHECK(run(expect(tensor(f, g, exact)), joined(x, y)) == joined(run(f, x), run(g, y)));
  CHECK(run(expect(tensor(Circuit<S>(), f, arena)), x) == run(f, x));
}

TEST_CASE("compare, positive and max have the values and derivatives of the thesis") {
  using V = Values<Integers>;
  HeapArena arena(ample_bytes);
  const auto derivative = [&](const Circuit<Integers>& f) { return expect(reverse(f, arena)); };
  const Built<Integers> compare(2, [](auto& b) { b.output(b.compare(b.input(0), b.input(1))); });
  CHECK(joined(run(compare, {4, 4}), run(compare, {4, 5})) == V{1, 0});
  CHECK(run(derivative(compare), {4, 5, 7}) == V{7, 7});

  const Built<Integers> positive(1, [](auto& b) { b.output(b.positive(b.input(0))); });
  CHECK(joined(run(positive, {-2}), run(positive, {0}), run(positive, {3})) == V{0, 0, 1});
  CHECK(run(derivative(positive), {3, 7}) == V{0});

  const Built<Integers> max(2, [](auto& b) { b.output(b.max(b.input(0), b.input(1))); });
  CHECK(joined(run(max, {-2, -5}), run(max, {1, 3})) == V{-2, 3});
  CHECK(run(derivative(max), {-2, -5, 7}) == V{7, 0});
  CHECK(run(derivative(max), {1, 3, 7}) == V{0, 7});
  CHECK(run(derivative(max), {3, 3, 7}) == V{7, 0});
  CHECK(run(derivative(derivative(max)), {1, 3, 7, 10, 20}) == V{0, 0, 20});
}

template <class Lanes, std::size_t Words>
void check_sliced(const Circuit<Z2>& f) {
  Random random(2);
  std::vector<Lanes> in(f.input_count() * Words);
  for (Lanes& lanes : in) lanes = static_cast<Lanes>(random.next());
  std::vector<Lanes> out(f.output_count() * Words);
  std::vector<Lanes> wires(f.wire_count() * Words);
  REQUIRE(evaluate_sliced<Lanes, Words>(f, in, out, wires) == Status::ok);

  for (std::size_t row = 0; row < 8 * sizeof(Lanes) * Words; ++row) {
    const auto row_of = [row](const std::vector<Lanes>& words) {
      Values<Z2> bits;
      for (std::size_t i = row % Words; i < words.size(); i += Words) {
        bits.push_back(((words[i] >> (row / Words)) & 1U) != 0 ? 1 : 0);
      }
      return bits;
    };
    REQUIRE(row_of(out) == run(f, row_of(in)));
  }
}

TEST_CASE("each bit of a sliced evaluation is one plain evaluation") {
  HeapArena arena(ample_bytes);
  const Circuit<Z2> f = random_circuit<Z2>({8, 60, 60}, GENERATE(1U, 2U), arena, Generators::all);
  check_sliced<std::uint32_t, 1>(f);
  check_sliced<std::uint64_t, 1>(f);
  check_sliced<std::uint64_t, 4>(f);
  check_sliced<std::uint64_t, 2>(Built<Z2>(0, [](auto& b) { b.output(b.constant(1)); }));
}

TEST_CASE("mistakes in building and running a circuit are reported") {
  HeapArena arena(ample_bytes);
  const auto status_of = [&](auto recipe) { return build_circuit<Z2>(2, recipe, arena).status(); };
  CHECK(status_of([](auto& b) { b.output(b.input(2)); }) == Status::invalid_argument);
  CHECK(status_of([](auto& b) { b.add(b.input(0), Wire{2}); }) == Status::invalid_argument);
  CHECK(status_of([](auto& b) { b.output(Wire{7}); }) == Status::invalid_argument);
  CHECK(CircuitBuilder<Z2>(limits::wires + 1, {}, {}).finish().status() == Status::past_limit);

  const Circuit<Z2> f = random_circuit<Z2>({2, 9, 3}, 1, arena);
  HeapArena small(16);
  CHECK(reverse(f, small).status() == Status::out_of_memory);
  CHECK(tensor(f, f, small).status() == Status::out_of_memory);
  CHECK(compose(f, f, arena).status() == Status::size_mismatch);
  Values<Z2> two(2);
  Values<Z2> three(3);
  CHECK(evaluate(f, three, three, three) == Status::size_mismatch);
  CHECK(evaluate(f, two, three, two) == Status::out_of_memory);
}

}  // namespace
}  // namespace polycirc::test
