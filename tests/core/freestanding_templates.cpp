// Instantiates core's header-only parts, so that freestanding.sh checks them too.

#include "polycirc/circuit/compose.hpp"
#include "polycirc/learn/ascent.hpp"
#include "polycirc/learn/circuit_lens.hpp"
#include "polycirc/learn/xor_loss.hpp"
#include "polycirc/link/protocol.hpp"
#include "polycirc/models/eval.hpp"

namespace polycirc {

template class CircuitLens<Z2>;
template class CircuitLens<Integers>;
template struct EvalModel<Integers>;
template class link::FrameWriter<void (*)(std::uint8_t)>;
template Result<Circuit<Z2>> compose(const Circuit<Z2>&, const Circuit<Z2>&, Arena&);
template Result<Circuit<Z2>> tensor(const Circuit<Z2>&, const Circuit<Z2>&, Arena&);

void teach(Learner<Ascent<Z2>, CircuitLens<Z2>, XorLoss>& learner, XorLoss::Values input,
           XorLoss::Values label) {
  learner.step(input, label);
}

}  // namespace polycirc
