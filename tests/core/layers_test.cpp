#include <cmath>
#include <numeric>

#include "polycirc/algebra/counting.hpp"
#include "polycirc/algebra/fixed.hpp"
#include "polycirc/bits/operations.hpp"
#include "polycirc/circuit/reverse.hpp"
#include "polycirc/learn/finite_difference.hpp"
#include "polycirc/models/activations.hpp"
#include "polycirc/models/convolution.hpp"
#include "polycirc/models/eval.hpp"
#include "polycirc/models/linear.hpp"
#include "polycirc/models/pseudo_linear.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/lenses.hpp"

namespace polycirc::test {
namespace {

template <class L>
bool agrees_with_its_circuit(L layer) {
  using S = typename L::Scalars;
  const Built<S> circuit(L::parameter_count + L::input_count, L::describe);
  HeapArena arena(reverse_bytes(circuit));
  const Circuit<S> derivative = expect(reverse(circuit, arena));
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const Arguments at(layer, seed);
    if (at.through(layer) !=
        joined(run(circuit, joined(at.p, at.x)), run(derivative, joined(at.p, at.x, at.change)))) {
      return false;
    }
  }
  return true;
}

TEMPLATE_TEST_CASE("each polynomial layer's kernels are its circuit and that circuit's R", "", Z2,
                   Integers, Sat<9>) {
  using S = TestType;
  CHECK(agrees_with_its_circuit(Linear<S, 5, 3>()));
  CHECK(agrees_with_its_circuit(Bias<S, 4>()));
  CHECK(agrees_with_its_circuit(Relu<S, 6>()));
  CHECK(agrees_with_its_circuit(Convolution<S, Planes{2, 4, 5}, 3, 2>()));
  CHECK(agrees_with_its_circuit(MaxPool<S, Planes{2, 5, 7}, 2>()));
  if constexpr (Ring<S>) CHECK(agrees_with_its_circuit(Eval<S, 3, 2>()));
}

/// Its backward kernel forgets the input.
struct FaultyBias : Layer<FaultyBias, Integers, 2, 2, 2> {
  static void describe(CircuitBuilder<Integers>& b) { Bias<Integers, 2>::describe(b); }
  static void forward(Parameters p, Inputs x, Results y) { Bias<Integers, 2>::forward(p, x, y); }
  static void backward(const Point& /*at*/, const Slopes& change) {
    std::ranges::copy(change.y, change.p.begin());
  }
};

TEST_CASE("a kernel with a planted fault disagrees with its circuit") {
  CHECK(!agrees_with_its_circuit(FaultyBias()));
}

TEST_CASE("convolution and pooling give what one works out by hand") {
  auto block =
      Convolution<Integers, Planes{1, 3, 3}, 1, 2>() >> MaxPool<Integers, Planes{1, 2, 2}, 2>();
  using V = Values<Integers>;
  CHECK(to_vector(block.first().get(V{1, 2, 0, -1}, V{1, 2, 3, 4, 5, 6, 7, 8, 9})) ==
        V{0, 2, 6, 8});
  CHECK(to_vector(block.get(V{1, 2, 0, -1}, V{1, 2, 3, 4, 5, 6, 7, 8, 9})) == V{8});
}

/// The largest gap between a lens's `put` and central differences of its `get`.
template <class L>
double gap_to_finite_differences(L lens) {
  Arguments at(lens, 3);
  const Doubles claimed = at.through(lens);
  constexpr double step = 1e-6;
  double gap = 0;
  std::size_t next = L::output_count;
  for (Doubles* const values : {&at.p, &at.x}) {
    for (double& value : *values) {
      const double original = value;
      double slope = 0;
      for (const double side : {1, -1}) {
        value = original + side * step;
        const auto output = lens.get(at.p, at.x);
        for (std::size_t j = 0; j < output.size(); ++j) slope += side * output[j] * at.change[j];
      }
      value = original;
      gap = std::max(gap, std::abs(slope / (2 * step) - claimed[next++]));
    }
  }
  return gap;
}

struct FaultySigmoid : Layer<FaultySigmoid, Real, 0, 1, 1> {
  static void forward(Parameters p, Inputs x, Results y) { Sigmoid<Real, 1>::forward(p, x, y); }
  static void backward(const Point& at, const Slopes& change) {
    change.x[0] = at.y[0] * change.y[0];
  }
};

TEST_CASE("the real layers' derivatives match finite differences") {
  CHECK(gap_to_finite_differences(Sigmoid<Real, 7>()) < 1e-7);
  CHECK(gap_to_finite_differences(Softmax<Real, 7>()) < 1e-7);
  CHECK(gap_to_finite_differences(dense<Real, 4, 5, Relu>() >> dense<Real, 5, 3, Softmax>()) <
        1e-7);
  CHECK(gap_to_finite_differences(Convolution<Real, Planes{2, 6, 6}, 3, 3>() >>
                                  MaxPool<Real, Planes{3, 4, 4}, 2>() >>
                                  dense<Real, 12, 2, Sigmoid>()) < 1e-7);
  CHECK(gap_to_finite_differences(FaultySigmoid()) > 1e-3);
}

TEST_CASE("the sigmoid and softmax do not overflow, in fixed point or the reals") {
  CHECK(to_vector(Sigmoid<Real, 3>().get({}, Doubles{-1e4, 0, 1e4})) == Doubles{0, 0.5, 1});
  CHECK(to_vector(Softmax<Real, 3>().get({}, Doubles{1e4, -1e4, 1e4})) == Doubles{0.5, 0, 0.5});
  using Q = Fixed<24>;
  const Values<Q> extremes = {Q::ratio(-120, 1), Q::ratio(120, 1)};
  CHECK(to_vector(Sigmoid<Q, 2>().get({}, extremes)) == Values<Q>{Q::zero(), Q::one()});
  CHECK(to_vector(Softmax<Q, 2>().get({}, extremes)) == Values<Q>{Q::zero(), Q::one()});
}

TEST_CASE("the finite difference of a multilinear circuit is its R, and of x * x is not") {
  Eval<Z2, 3, 2> table;
  auto by_flipping = finite_difference<16, 3, 2>(
      [](auto p, auto x, auto y) { std::ranges::copy(Eval<Z2, 3, 2>().get(p, x), y.begin()); });
  const Arguments at(table, GENERATE(range(0U, 10U)));
  CHECK(at.through(by_flipping) == at.through(table));

  auto square = finite_difference<0, 1, 1>(
      [](auto /*p*/, auto x, auto y) { y[0] = Z2::multiply(x[0], x[0]); });
  CHECK(there_and_back(square, {}, {1}, {1}) == Values<Z2>{1, 1});
}

TEST_CASE("pseudoLinear on packed bits is the finite difference of its formula, on every kernel") {
  constexpr std::size_t bits = 70;
  auto reference = finite_difference<bits, bits, 1>([](auto p, auto x, auto y) {
    const int overlap = std::inner_product(p.begin(), p.end(), x.begin(), 0);
    y[0] = overlap <= std::accumulate(p.begin(), p.end(), 0) / 4 ? 1 : 0;
  });
  const auto unpacked = [](ConstBitSpan packed) {
    Bytes bytes(bits);
    expect(unpack(packed, bytes));
    return bytes;
  };
  Random random(1);
  int with_changes = 0;
  for (std::size_t k = 0; Kernel::available(k); ++k) {
    HeapArena arena(PseudoLinear::bytes_needed(bits));
    PseudoLinear model = expect(PseudoLinear::create(bits, *Kernel::available(k), arena));
    for (int trial = 0; trial < 60; ++trial) {
      const auto sparse = [&] { return random.next() & random.next(); };
      const std::array p = {trial == 0 ? 0 : sparse(), trial == 0 ? 0 : sparse()};
      const std::array x = {sparse(), sparse()};
      const Bytes change(1, trial % 8 == 7 ? 0 : 1);
      const Bytes output = to_vector(model.get({p, bits}, {x, bits}));
      const auto changes = model.put({p, bits}, {x, bits}, change);
      REQUIRE(joined(output, unpacked(changes.parameters), unpacked(changes.input)) ==
              there_and_back(reference, unpacked({p, bits}), unpacked({x, bits}), change));
      REQUIRE(changes.parameters.words()[1] >> (bits - word_bits) == 0);
      with_changes += changes.parameters.words()[0] != 0 ? 1 : 0;
    }
  }
  CHECK(with_changes > 20);
}

}  // namespace
}  // namespace polycirc::test
