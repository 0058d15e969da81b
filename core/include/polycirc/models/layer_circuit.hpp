#pragma once

#include "polycirc/circuit/builder.hpp"
#include "polycirc/stages/layer.hpp"

namespace polycirc {

[[nodiscard]] CircuitSize layer_polynomial_size(const CodeLayer::Shape& shape);
/// Any layer of this shape as a circuit over the integers. It defines what every kernel must
/// compute for a patch, and its reverse derivative trains the layer. It takes
/// `circuit_bytes<Integers>(layer_polynomial_size(shape))` of the arena.
///
/// Its inputs are the weights, an output at a time, then the thresholds, then the scales, and then
/// the patch. Its outputs are the codes. A code counts the steps that its scaled sum has reached,
/// with a comparator for each. A change passes straight through the comparator of the next step up.
/// So it reaches the sum only if that is at least the threshold, and the code is not the highest.
Result<Circuit<Integers>> layer_polynomial(const CodeLayer::Shape& shape, Arena& arena);

}  // namespace polycirc
