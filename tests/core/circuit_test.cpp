#include <bit>

#include "polycirc/circuit/blocks.hpp"
#include "polycirc/circuit/compose.hpp"
#include "polycirc/circuit/reverse.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/circuits.hpp"

namespace polycirc::test {
namespace {

constexpr std::size_t ample_bytes = 1 << 18;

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

/// The same seed gives the same circuit in every ring.
template <class S>
Circuit<S> random_circuit(CircuitSize size, std::uint64_t seed, Arena& arena) {
  Random random(seed);
  CircuitBuilder<S> builder(size, arena);
  const auto any = [&] {
    return Wire{random.below(static_cast<std::uint32_t>(size.inputs + builder.size().gates))};
  };
  while (builder.size().gates < size.gates) {
    const Wire x = any();
    const Wire y = any();
    switch (random.below(8)) {
      case 0: builder.constant(x.index % 2 == 0 ? S::one() : S::zero()); break;
      case 1: builder.negate(x); break;
      case 2:
      case 3:
      case 4: builder.add(x, y); break;
      default: builder.multiply(x, y);
    }
  }
  while (builder.size().outputs < size.outputs) builder.output(any());
  return expect(builder.finish());
}

template <class S>
Values<S> random_values(std::size_t count, Random& random) {
  Values<S> values(count);
  for (auto& value : values) {
    value = static_cast<typename S::Value>(std::same_as<S, Z2> ? random.below(2) : random.next());
  }
  return values;
}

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
  CHECK(r.gate_count() <= 5 * f.gate_count() + f.output_count() + 1);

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

TEMPLATE_TEST_CASE("compose and tensor mean what they say, and R obeys the chain rule", "", Z2,
                   Integers) {
  using S = TestType;
  const std::uint64_t seed = GENERATE(range(0U, 20U));
  HeapArena arena(ample_bytes);
  const Circuit<S> f = random_circuit<S>({3, seed, 4}, seed, arena);
  const Circuit<S> g = random_circuit<S>({4, 15, 2}, seed + 100, arena);
  Random random(seed);
  const Values<S> x = random_values<S>(3, random);
  const Values<S> y = random_values<S>(4, random);
  const Values<S> change = random_values<S>(2, random);

  HeapArena exact(circuit_bytes<S>(compose_size(f, g)) + circuit_bytes<S>(tensor_size(f, g)));
  const Circuit<S> both = expect(compose(f, g, exact));
  CHECK(run(both, x) == run(g, run(f, x)));
  CHECK(run(expect(tensor(f, g, exact)), joined(x, y)) == joined(run(f, x), run(g, y)));
  CHECK(run(expect(tensor(Circuit<S>(), f, arena)), x) == run(f, x));

  const Values<S> between = run(expect(reverse(g, arena)), joined(run(f, x), change));
  CHECK(run(expect(reverse(both, arena)), joined(x, change)) ==
        run(expect(reverse(f, arena)), joined(x, between)));
}

TEMPLATE_TEST_CASE("each bit of a sliced evaluation is one plain evaluation", "", std::uint32_t,
                   std::uint64_t) {
  HeapArena arena(ample_bytes);
  const Circuit<Z2> f = random_circuit<Z2>({8, 60, 30}, 1, arena);
  Random random(2);
  std::vector<TestType> in(8);
  for (TestType& lanes : in) lanes = static_cast<TestType>(random.next());
  std::vector<TestType> out(30);
  std::vector<TestType> wires(f.wire_count());
  REQUIRE(evaluate_sliced<TestType>(f, in, out, wires) == Status::ok);

  for (std::size_t lane = 0; lane < 8 * sizeof(TestType); ++lane) {
    const auto row_of = [lane](const std::vector<TestType>& words) {
      Values<Z2> row;
      for (const TestType word : words) row.push_back(((word >> lane) & 1U) != 0 ? 1 : 0);
      return row;
    };
    REQUIRE(row_of(out) == run(f, row_of(in)));
  }
}

TEST_CASE("count_ones counts, for every input") {
  const unsigned count = GENERATE(range(1U, 10U));
  HeapArena arena(ample_bytes);
  const auto recipe = [count](CircuitBuilder<Z2>& b) {
    std::array<Wire, 4> sum;
    count_ones(
        b, count, [&](std::size_t i) { return b.input(i); }, sum);
    for (const Wire wire : sum) b.output(wire);
  };
  const Circuit<Z2> f = expect(build_circuit<Z2>(count, recipe, arena));
  const auto bits_of = [](unsigned value, unsigned width) {
    Values<Z2> bits;
    for (unsigned i = 0; i < width; ++i) bits.push_back(((value >> i) & 1U) != 0 ? 1 : 0);
    return bits;
  };
  for (unsigned x = 0; x < 1U << count; ++x) {
    REQUIRE(run(f, bits_of(x, count)) == bits_of(static_cast<unsigned>(std::popcount(x)), 4));
  }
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
