#include "polycirc/circuit/blocks.hpp"

#include <bit>

#include "polycirc/algebra/counting.hpp"
#include "polycirc/circuit/function_table.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/circuits.hpp"

namespace polycirc::test {
namespace {

template <class S>
std::vector<Wire> input_wires(CircuitBuilder<S>& builder, std::size_t first, std::size_t count) {
  std::vector<Wire> wires(count);
  for (std::size_t i = 0; i < count; ++i) wires[i] = builder.input(first + i);
  return wires;
}

TEST_CASE("count_ones counts, for every input") {
  const unsigned count = GENERATE(range(1U, 10U));
  const Built<Z2> f(count, [count](CircuitBuilder<Z2>& b) {
    std::array<Wire, 4> sum;
    count_ones(
        b, count, [&](std::size_t i) { return b.input(i); }, sum);
    for (const Wire wire : sum) b.output(wire);
  });
  for (unsigned x = 0; x < 1U << count; ++x) {
    REQUIRE(run(f, bits_of(x, count)) == bits_of(static_cast<unsigned>(std::popcount(x)), 4));
  }
}

TEST_CASE("the adder and the comparisons are right for every pair of 4-bit numbers") {
  const Built<Z2> f(9, [](CircuitBuilder<Z2>& b) {
    const std::vector<Wire> x = input_wires(b, 0, 4);
    const std::vector<Wire> y = input_wires(b, 4, 4);
    std::array<Wire, 4> sum;
    const Wire carry = add_numbers(b, x, y, b.input(8), sum);
    for (const Wire wire : sum) b.output(wire);
    for (const Wire wire : {carry, greater(b, x, y), equal(b, x, y)}) b.output(wire);
  });
  for (unsigned all = 0; all < 512; ++all) {
    const unsigned x = all % 16;
    const unsigned y = all / 16 % 16;
    REQUIRE(run(f, bits_of(all, 9)) ==
            bits_of(x + y + all / 256 + (x > y ? 32 : 0) + (x == y ? 64 : 0), 7));
  }
}

TEMPLATE_TEST_CASE("the decoder raises one line, and the multiplexer picks one entry", "", Z2,
                   Integers) {
  using S = TestType;
  const Built<S> f(3 + 8, [](CircuitBuilder<S>& b) {
    std::array<Wire, 8> lines;
    decode<S>(b, input_wires(b, 0, 3), lines);
    for (const Wire wire : lines) b.output(wire);
    b.output(look_up<S>(b, input_wires(b, 0, 3), [&](std::uint64_t a) { return b.input(3 + a); }));
  });
  Random random(1);
  for (unsigned address = 0; address < 8; ++address) {
    const Values<S> entries = random_values<S>(8, random);
    CHECK(run(f, joined(Values<S>(), bits_of(address, 3), entries)) ==
          joined(Values<S>(), bits_of(1U << address, 8), Values<S>{entries[address]}));
  }
}

TEMPLATE_TEST_CASE("any function table becomes a circuit", "", Z2, Zn<5>, Zn<6>, Sat<4>, Booleans) {
  using S = TestType;
  const unsigned inputs = GENERATE(0U, 1U, 3U);
  std::size_t entries = 1;
  for (unsigned i = 0; i < inputs; ++i) entries *= S::size;
  Random random(inputs);
  const Values<S> table = random_values<S>(entries, random);
  const Built<S> f(inputs, [&](CircuitBuilder<S>& b) {
    b.output(tabulate<S>(b, input_wires(b, 0, inputs), table));
    if constexpr (PrimeField<S>) {
      b.output(tabulate<S>(b, input_wires(b, 0, inputs), table, fermat_compare<S>));
    }
  });
  for (std::size_t entry = 0; entry < entries; ++entry) {
    Values<S> x;
    for (std::size_t digits = entry; x.size() < inputs; digits /= S::size) {
      x.push_back(S::element(digits % S::size));
    }
    REQUIRE(run(f, x) == Values<S>(f.output_count(), table[entry]));
  }
}

TEMPLATE_TEST_CASE("Fermat's polynomial is the comparator", "", Z2, Zn<3>, Zn<7>, Zn<23>) {
  using S = TestType;
  static_assert(!PrimeField<Zn<9>> && !PrimeField<Sat<5>>);
  const Built<S> f(2, [](auto& b) { b.output(fermat_compare(b, b.input(0), b.input(1))); });
  for (std::uint64_t pair = 0; pair < S::size * S::size; ++pair) {
    const Values<S> x = {S::element(pair / S::size), S::element(pair % S::size)};
    REQUIRE(run(f, x) == Values<S>{x[0] == x[1] ? S::one() : S::zero()});
  }
}

}  // namespace
}  // namespace polycirc::test
