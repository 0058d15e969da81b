#include <cmath>

#include "polycirc/algebra/counting.hpp"
#include "polycirc/algebra/fixed.hpp"
#include "polycirc/algebra/laws.hpp"
#include "polycirc/algebra/reals.hpp"
#include "polycirc/circuit/reverse.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/circuits.hpp"

namespace polycirc::test {
namespace {

/// A user's own semiring: shortest paths.
struct Tropical {
  using Value = std::uint64_t;
  static constexpr Value zero() { return ~Value{0}; }
  static constexpr Value one() { return 0; }
  static constexpr Value add(Value x, Value y) { return std::min(x, y); }
  static constexpr Value multiply(Value x, Value y) { return Naturals::add(x, y); }
};

/// Saturation at both ends looks like a ring, and is not one.
struct SignedSaturation : Integers {
  static constexpr Value add(Value x, Value y) { return std::clamp<Value>(x + y, -3, 3); }
};

template <class S, class Same = std::equal_to<>>
std::optional<Law> first_broken_law(Same same = {}) {
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const Values<S> v = random_values<S>(3, random);
    if (const std::optional<Law> law = broken_law<S>(v[0], v[1], v[2], same)) return law;
  }
  return std::nullopt;
}

TEMPLATE_TEST_CASE("the exact semirings keep every law", "", Z2, Zn<6>, Zn<4'294'967'291U>,
                   Naturals, Integers, Booleans, Sat<7>, Sat<4'294'967'295U>, Tropical) {
  static_assert(!Approximate<TestType>);
  CHECK(!first_broken_law<TestType>());
}

TEST_CASE("a structure that is no semiring is caught") {
  CHECK(broken_law<SignedSaturation>(3, 2, -2) == Law::sum_associates);
}

TEST_CASE("fixed point and the reals keep the laws only approximately") {
  using Q = Fixed<16>;
  static_assert(Approximate<Q> && Approximate<Reals<>> && Fractional<Q> &&
                Fractional<Reals<float>>);
  CHECK(first_broken_law<Q>());
  CHECK(!first_broken_law<Q>([](Q::Value a, Q::Value b) { return std::abs(a.raw - b.raw) <= 2; }));
  CHECK(first_broken_law<Reals<>>());
  CHECK(!first_broken_law<Reals<>>([](double a, double b) { return std::abs(a - b) < 1e-14; }));
}

TEST_CASE("a user's semiring can be differentiated") {
  // The shorter of two routes: a + b, or c.
  const Built<Tropical> f(
      3, [](auto& b) { b.output(b.add(b.multiply(b.input(0), b.input(1)), b.input(2))); });
  CHECK(run(f, {2, 3, 9}) == Values<Tropical>{5});
  HeapArena arena(reverse_bytes(f));
  CHECK(run(expect(reverse(f, arena)), {2, 3, 9, 0}) == Values<Tropical>{3, 2, 0});
}

TEMPLATE_TEST_CASE("fixed point rounds to the nearest and saturates", "", Fixed<1>, Fixed<16>,
                   Fixed<24>, Fixed<30>) {
  using Q = TestType;
  constexpr double most = std::numeric_limits<std::int32_t>::max();
  const double unit = Q::one().raw;
  const auto nearest = [&](long double raw) {
    return std::clamp(static_cast<double>(std::round(raw)), -most, most);
  };
  Random random(1);
  const auto sample = [&] {
    const auto raw = static_cast<std::int32_t>(random.next()) >> random.below(32);
    return typename Q::Value{std::max(raw, -std::numeric_limits<std::int32_t>::max())};
  };
  for (int trial = 0; trial < 3000; ++trial) {
    const auto x = sample();
    const auto y = sample();
    const long double a = x.raw;
    CAPTURE(x.raw, y.raw);
    REQUIRE(Q::add(x, y).raw == nearest(a + y.raw));
    REQUIRE(Q::multiply(x, y).raw == nearest(a * y.raw / unit));
    if (y.raw != 0) REQUIRE(Q::divide(x, y).raw == nearest(a * unit / y.raw));
    REQUIRE(Q::sqrt(x).raw == (a < 0 ? 0 : std::floor(std::sqrt(a * unit))));
    const double power = nearest(std::exp(std::min(x.raw / unit, 99.0)) * unit);
    REQUIRE(std::abs(Q::exp(x).raw - power) <= std::max(1.0, power * 1e-7));
  }
  CHECK(Q::ratio(-1, 0).raw == -most);
  CHECK(Q::ratio(0, 0) == Q::zero());
}

}  // namespace
}  // namespace polycirc::test
