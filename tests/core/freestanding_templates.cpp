// Instantiates core's header-only parts, so that freestanding.sh checks them too.

#include "polycirc/algebra/counting.hpp"
#include "polycirc/algebra/fixed.hpp"
#include "polycirc/circuit/axioms.hpp"
#include "polycirc/circuit/compose.hpp"
#include "polycirc/circuit/forward_derivative.hpp"
#include "polycirc/circuit/normal_form.hpp"
#include "polycirc/circuit/simplify.hpp"
#include "polycirc/diagram/adapters.hpp"
#include "polycirc/diagram/circuits.hpp"
#include "polycirc/diagram/har.hpp"
#include "polycirc/learn/ascent.hpp"
#include "polycirc/learn/circuit_lens.hpp"
#include "polycirc/learn/functorial.hpp"
#include "polycirc/learn/losses.hpp"
#include "polycirc/learn/optimisers.hpp"
#include "polycirc/link/protocol.hpp"
#include "polycirc/models/activations.hpp"
#include "polycirc/models/convolution.hpp"
#include "polycirc/models/eval.hpp"

namespace polycirc {

template class CircuitLens<Z2>;
template class CircuitLens<Integers>;
template struct EvalModel<Integers>;
template class link::FrameWriter<void (*)(std::uint8_t)>;
template Result<Circuit<Z2>> compose(const Circuit<Z2>&, const Circuit<Z2>&, Arena&);
template Result<Circuit<Z2>> tensor(const Circuit<Z2>&, const Circuit<Z2>&, Arena&);

bool transform(const Circuit<Fixed<16>>& f, const Circuit<Zn<7>>& g, Arena& arena) {
  return simplify(*forward_derivative(f, arena), arena) && equal_as_polynomials(g, g, 100, arena) &&
         broken_axiom(g, 1, Zn<7>::one, arena);
}

Result<Circuit<Z2>> through_diagrams(const Circuit<Z2>& f, const Bundles& bundles, Arena& arena) {
  const auto bundled = *with_bundles(*to_diagram(f, arena), bundles, arena);
  const auto adapter = *canonical_adapter(bundled.signature(), {}, {}, arena);
  const auto whole = *compose(*tensor(bundled, adapter, arena), bundled, arena);
  return to_circuit(*flatten(*from_har(*to_har(whole, arena), arena), arena), arena);
}

void teach_in_fixed_point(Vector<Fixed<16>, 4>& filter, std::span<const Fixed<16>::Value> image) {
  using Q = Fixed<16>;
  const auto network = Convolution<Q, Planes{1, 3, 3}, 1, 2>() >> Sigmoid<Q, 4>();
  FunctorialLearner learner(descend(Adam(filter)), network, SoftmaxCrossEntropyLoss<Q, 4>(),
                            QuadraticLoss<Q, 9>());
  teach(learner, image, one_hot<Q, 4>(0));
}

void teach(Learner<Ascent<Z2>, CircuitLens<Z2>, XorLoss<>>& learner, XorLoss<>::Values input,
           XorLoss<>::Values label) {
  learner.step(input, label);
}

}  // namespace polycirc
