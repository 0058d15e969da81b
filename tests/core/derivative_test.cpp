// The axioms of a reverse derivative category, on random circuits, and what must respect them.

#include <map>

#include "polycirc/algebra/counting.hpp"
#include "polycirc/algebra/reals.hpp"
#include "polycirc/circuit/axioms.hpp"
#include "polycirc/circuit/compose.hpp"
#include "polycirc/circuit/forward_derivative.hpp"
#include "polycirc/circuit/normal_form.hpp"
#include "polycirc/circuit/simplify.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/circuits.hpp"

namespace polycirc::test {
namespace {

using ExactSemirings = std::tuple<Z2, Zn<6>, Naturals, Integers, Booleans, Sat<50>>;

/// Random circuits and points from one seed. Each derivative gets just the arena that it asks for.
template <class S>
struct Trial {
  explicit Trial(std::uint64_t seed) : random(seed) {}

  Circuit<S> circuit(CircuitSize size, Generators generators = Generators::all) {
    return random_circuit<S>(size, random.next(), arena(circuit_bytes<S>(size)), generators);
  }
  Values<S> point(std::size_t size) { return random_values<S>(size, random); }
  Arena& arena(std::size_t bytes) {
    return *arenas.emplace_back(std::make_unique<HeapArena>(bytes));
  }
  Circuit<S> r(const Circuit<S>& f) { return expect(reverse(f, arena(reverse_bytes(f)))); }
  Circuit<S> d(const Circuit<S>& f) {
    return expect(forward_derivative(f, arena(forward_derivative_bytes(f))));
  }
  Circuit<S> simple(const Circuit<S>& f) { return expect(simplify(f, arena(simplify_bytes(f)))); }

  static Values<S> zeros(std::size_t size) { return Values<S>(size, S::zero()); }
  static Values<S> sum(Values<S> a, const Values<S>& b) {
    for (std::size_t i = 0; i < a.size(); ++i) a[i] = S::add(a[i], b[i]);
    return a;
  }

  Random random;
  std::vector<std::unique_ptr<HeapArena>> arenas;
};

TEMPLATE_LIST_TEST_CASE("ARD.1: R of the structure, of tensor and of composition", "",
                        ExactSemirings) {
  using S = TestType;
  Trial<S> t(GENERATE(range(0U, 20U)));
  const Values<S> x = t.point(3);
  const Values<S> y = t.point(4);
  const Values<S> a = t.point(4);
  const Values<S> b = t.point(2);

  // Copies the first input, adds the other two, and gives a zero.
  const Built<S> structure(3, [](auto& c) {
    for (const Wire wire : {c.input(0), c.input(0), c.add(c.input(1), c.input(2))}) c.output(wire);
    c.output(c.constant(S::zero()));
  });
  CHECK(run(t.r(structure), joined(x, a)) == Values<S>{S::add(a[0], a[1]), a[2], a[2]});
  const Built<S> discard_and_swap(3, [](auto& c) {
    for (const Wire wire : {c.input(2), c.input(1)}) c.output(wire);
  });
  CHECK(run(t.r(discard_and_swap), joined(x, b)) == Values<S>{S::zero(), b[1], b[0]});

  const Circuit<S> f = t.circuit({3, 12, 4});
  const Circuit<S> g = t.circuit({4, 12, 2});
  CHECK(run(t.r(expect(tensor(f, g, t.arena(4096)))), joined(x, y, a, b)) ==
        joined(run(t.r(f), joined(x, a)), run(t.r(g), joined(y, b))));
  CHECK(run(t.r(expect(compose(f, g, t.arena(4096)))), joined(x, b)) ==
        run(t.r(f), joined(x, run(t.r(g), joined(run(f, x), b)))));
}

TEMPLATE_LIST_TEST_CASE("ARD.2 to ARD.4 hold, and D is R[R[f]] at a zero change", "",
                        ExactSemirings) {
  using S = TestType;
  Trial<S> t(GENERATE(range(0U, 30U)));
  const Circuit<S> f = t.circuit({3, 14, 2});
  const Circuit<S> r = t.r(f);
  const Values<S> x = t.point(3);
  const Values<S> v = t.point(3);
  const Values<S> w = t.point(3);
  const Values<S> a = t.point(2);
  const Values<S> b = t.point(2);

  const Values<S> twice = run(t.r(r), joined(x, t.zeros(2), v));
  CHECK(run(t.d(f), joined(x, v)) == Values<S>(twice.begin() + 3, twice.end()));

  CHECK(run(r, joined(x, t.sum(a, b))) == t.sum(run(r, joined(x, a)), run(r, joined(x, b))));
  CHECK(run(r, joined(x, t.zeros(2))) == t.zeros(3));
  CHECK(run(t.d(r), joined(x, a, t.zeros(3), b)) == run(r, joined(x, b)));
  const Circuit<S> second = t.d(t.d(f));
  CHECK(run(second, joined(x, v, w, t.zeros(3))) == run(second, joined(x, w, v, t.zeros(3))));

  const auto sample = [&] { return random_value<S>(t.random); };
  CHECK(!expect(broken_axiom(f, 5, sample, t.arena(axiom_check_bytes(f)))));
}

TEMPLATE_LIST_TEST_CASE("R[f] is, term for term, the symbolic Jacobian transposed", "",
                        ExactSemirings) {
  using S = TestType;
  using Terms = std::map<Monomial, typename S::Value>;
  Trial<S> t(GENERATE(range(0U, 20U)));
  const Circuit<S> f = t.circuit({3, 9, 2}, Generators::polynomial);
  const auto expand = [&](const Circuit<S>& c) {
    return expect(normal_form(c, 4000, t.arena(normal_form_bytes(c, 4000))));
  };
  const auto of_f = expand(f);
  const auto of_r = expand(t.r(f));

  for (std::size_t i = 0; i < 3; ++i) {
    Terms expected;
    for (std::size_t j = 0; j < 2; ++j) {
      for (Term<S> term : of_f[j]) {
        auto slope = S::zero();
        for (unsigned k = 0; k < term.powers[i]; ++k) slope = S::add(slope, term.coefficient);
        --term.powers[i];
        term.powers[3 + j] = 1;
        if (slope != S::zero()) expected[term.powers] = slope;
      }
    }
    Terms actual;
    for (const Term<S>& term : of_r[i]) actual[term.powers] = term.coefficient;
    CHECK(actual == expected);
  }
}

TEST_CASE("for the polynomial generators, R over the integers modulo 2 is R over Z2") {
  const std::uint64_t seed = GENERATE(range(0U, 40U));
  Trial<Integers> whole(seed);
  Trial<Z2> bits(seed);
  const Circuit<Integers> r = whole.r(whole.circuit({4, 30, 3}, Generators::polynomial));
  const auto parities = [](const Values<Integers>& values) {
    Values<Z2> low(values.size());
    for (std::size_t i = 0; i < low.size(); ++i) low[i] = static_cast<Z2::Value>(values[i] & 1);
    return low;
  };
  const Values<Integers> point = whole.point(7);
  CHECK(parities(run(r, point)) ==
        run(bits.r(bits.circuit({4, 30, 3}, Generators::polynomial)), parities(point)));
}

TEST_CASE("derivatives of any order: x^4 gives 4x^3, 12x^2, 24x, 24 and 0") {
  Trial<Integers> t(1);
  const Built<Integers> fourth(1, [](auto& b) {
    const Wire square = b.multiply(b.input(0), b.input(0));
    b.output(b.multiply(square, square));
  });
  const Built<Integers> unit_change(1, [](auto& b) {
    for (const Wire wire : {b.input(0), b.constant(1)}) b.output(wire);
  });
  Circuit<Integers> by_r = fourth;
  Circuit<Integers> by_d = fourth;
  for (const std::int64_t slope : {500, 300, 120, 24, 0}) {
    by_r = t.simple(expect(compose<Integers>(unit_change, t.r(by_r), t.arena(ample_bytes))));
    by_d = t.simple(expect(compose<Integers>(unit_change, t.d(by_d), t.arena(ample_bytes))));
    CHECK(joined(run(by_r, {5}), run(by_d, {5})) == Values<Integers>{slope, slope});
  }
}

TEST_CASE("normal forms decide equality by the semiring's laws") {
  HeapArena arena(ample_bytes);
  const auto square_of_sum = [](auto& b) {
    const Wire sum = b.add(b.input(0), b.input(1));
    b.output(b.multiply(sum, sum));
  };
  const auto sum_of_squares = [](auto& b) {
    b.output(b.add(b.multiply(b.input(1), b.input(1)), b.multiply(b.input(0), b.input(0))));
  };
  const auto sum = [](auto& b) { b.output(b.add(b.input(0), b.input(1))); };
  const auto equal = [&]<class S>(S /*semiring*/, auto f, auto g, std::size_t max_terms = 50) {
    return equal_as_polynomials<S>(Built<S>(2, f), Built<S>(2, g), max_terms, arena);
  };
  CHECK(expect(equal(Z2(), square_of_sum, sum_of_squares)));
  CHECK(!expect(equal(Z2(), square_of_sum, sum)));
  CHECK(!expect(equal(Integers(), square_of_sum, sum_of_squares)));

  CHECK(equal(Z2(), square_of_sum, sum, 5).status() == Status::out_of_memory);
  CHECK(equal(Z2(), sum, [](auto& b) { b.output(b.positive(b.input(0))); }).status() ==
        Status::invalid_argument);
  const auto to_the_256th = [](auto& b) {
    Wire x = b.input(0);
    for (int i = 0; i < 8; ++i) x = b.multiply(x, x);
    b.output(x);
  };
  CHECK(equal(Z2(), sum, to_the_256th).status() == Status::past_limit);
  CHECK(normal_form(Built<Z2>(33, sum), 50, arena).status() == Status::past_limit);
}

TEMPLATE_LIST_TEST_CASE("simplification keeps f and R[f]", "", ExactSemirings) {
  using S = TestType;
  Trial<S> t(GENERATE(range(0U, 60U)));
  const Circuit<S> f = t.circuit({2, 40, 8});
  const Circuit<S> simple = t.simple(f);
  CHECK(simple.gate_count() < f.gate_count());
  CHECK(t.simple(simple).gate_count() == simple.gate_count());
  const Circuit<S> r = t.r(f);
  const Circuit<S> simple_r = t.r(simple);
  for (int point = 0; point < 8; ++point) {
    const Values<S> x = t.point(2);
    const Values<S> change = t.point(8);
    REQUIRE(run(simple, x) == run(f, x));
    REQUIRE(run(simple_r, joined(x, change)) == run(r, joined(x, change)));
  }
}

TEST_CASE("simplification folds constants, shares gates and drops dead ones") {
  Trial<Integers> t(1);
  const Built<Integers> f(2, [](auto& b) {
    const Wire x = b.multiply(b.input(0), b.add(b.constant(-2), b.constant(3)));
    const Wire y = b.add(b.negate(b.negate(b.input(1))), b.add(x, b.negate(x)));
    b.max(x, y);
    b.output(b.multiply(x, y));
    b.output(b.multiply(y, x));
  });
  CHECK(t.simple(f).gate_count() == 1);
}

TEST_CASE("boolean simplification keeps the function, and would spoil R") {
  int smaller = 0;
  int spoilt = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    Trial<Z2> t(seed);
    const Circuit<Z2> f = t.circuit({4, 30, 6});
    const Circuit<Z2> simple = expect(simplify_boolean(f, t.arena(simplify_bytes(f))));
    for (unsigned x = 0; x < 16; ++x) REQUIRE(run(simple, bits_of(x, 4)) == run(f, bits_of(x, 4)));
    const Values<Z2> point = t.point(10);
    smaller += simple.gate_count() < t.simple(f).gate_count() ? 1 : 0;
    spoilt += run(t.r(simple), point) != run(t.r(f), point) ? 1 : 0;
  }
  CHECK(smaller > 20);
  CHECK(spoilt > 5);
}

struct Cosine;

/// Each one's reverse derivative is written with the other.
struct Sine {
  static constexpr unsigned arity = 1;
  static double forward(std::array<double, 1> x) { return std::sin(x[0]); }
  static std::array<Wire, 1> reverse(auto& b, std::array<Wire, 1> x, Wire change) {
    return {b.multiply(b.template apply<Cosine>(x[0]), change)};
  }
};

struct Cosine {
  static constexpr unsigned arity = 1;
  static double forward(std::array<double, 1> x) { return std::cos(x[0]); }
  static std::array<Wire, 1> reverse(auto& b, std::array<Wire, 1> x, Wire change) {
    return {b.negate(b.multiply(b.template apply<Sine>(x[0]), change))};
  }
};

TEST_CASE("users' generators are differentiated to any order") {
  using S = Extended<Reals<>, Sine, Cosine>;
  Trial<S> t(1);
  const Built<S> f(1, [](auto& b) { b.output(b.template apply<Sine>(b.input(0))); });
  CHECK(run(t.r(f), {0.5, 2})[0] == Approx(2 * std::cos(0.5)));
  CHECK(run(t.simple(t.d(t.d(f))), {0.5, 1, 1, 0})[0] == Approx(-std::sin(0.5)));
  CHECK(!expect(broken_axiom(
      f, 20, [&] { return random_value<S>(t.random); }, t.arena(axiom_check_bytes(f)),
      [](double a, double b) { return std::abs(a - b) < 1e-12; })));
}

/// The majority of three bits, with a reverse derivative that has a chosen fault.
template <int Fault>
struct Majority {
  static constexpr unsigned arity = 3;
  static Z2::Value forward(std::array<Z2::Value, 3> x) { return x[0] + x[1] + x[2] >= 2 ? 1 : 0; }
  static std::array<Wire, 3> reverse(auto& b, std::array<Wire, 3> x, Wire change) {
    if (Fault == 1) change = b.add(change, b.constant(1));
    if (Fault == 2) change = b.multiply(change, change);
    const auto share = [&](Wire p, Wire q) { return b.multiply(b.add(p, q), change); };
    return {share(x[1], x[2]), share(x[0], x[2]), Fault == 3 ? change : share(x[0], x[1])};
  }
};

TEST_CASE("the axiom checker passes a lawful generator, and names each planted fault") {
  using S = Extended<Z2, Majority<0>, Majority<1>, Majority<2>, Majority<3>>;
  Trial<S> t(1);
  const auto check = [&]<class User>(User /*generator*/) {
    const Built<S> f(
        3, [](auto& b) { b.output(b.template apply<User>(b.input(0), b.input(1), b.input(2))); });
    CHECK(joined(run(f, {1, 0, 1}), run(f, {0, 0, 1})) == Values<Z2>{1, 0});
    return expect(broken_axiom(
        f, 100, [&] { return random_value<S>(t.random); }, t.arena(axiom_check_bytes(f))));
  };
  CHECK(!check(Majority<0>()));
  CHECK(check(Majority<1>()) == Axiom::additive);
  CHECK(check(Majority<2>()) == Axiom::linear);
  CHECK(check(Majority<3>()) == Axiom::symmetric);
}

}  // namespace
}  // namespace polycirc::test
