#include "polycirc/models/layer_circuit.hpp"

namespace polycirc {
namespace {

std::uint64_t input_count(const CodeLayer::Shape& shape) {
  return std::uint64_t{shape.outputs} * (shape.patch() + 2) + shape.patch();
}

/// The lesser of the two. At the limit itself, a change stops.
Wire at_most(CircuitBuilder<Integers>& builder, Wire x, Wire limit) {
  const Wire negated_limit = builder.negate(limit);
  return builder.negate(builder.max(negated_limit, builder.negate(x)));
}

auto layer_recipe(const CodeLayer::Shape& shape) {
  return [&shape](CircuitBuilder<Integers>& builder) {
    const std::uint64_t thresholds = std::uint64_t{shape.outputs} * shape.patch();
    const std::uint64_t scales = thresholds + shape.outputs;
    const std::uint64_t patch = scales + shape.outputs;
    const Wire zero = builder.constant(0);
    const Wire reach = builder.constant(CodeLayer::Cut::reach);
    for (std::uint64_t output = 0; output < shape.outputs; ++output) {
      Wire excess = builder.negate(builder.input(thresholds + output));
      for (std::uint64_t i = 0; i < shape.patch(); ++i) {
        const Wire weight = builder.input(output * shape.patch() + i);
        excess = builder.add(excess, builder.multiply(weight, builder.input(patch + i)));
      }
      const Wire scaled =
          builder.multiply(at_most(builder, excess, reach), builder.input(scales + output));
      Wire code = zero;
      Wire below = zero;
      for (std::int64_t level = 1; level <= shape.top_code(); ++level) {
        const Wire step = builder.constant(level << shape.fraction_bits);
        const Wire within_step = at_most(builder, builder.max(scaled, below), step);
        code = builder.add(code, builder.compare(within_step, step));
        below = step;
      }
      builder.output(code);
    }
  };
}

}  // namespace

CircuitSize layer_polynomial_size(const CodeLayer::Shape& shape) {
  return measure_circuit<Integers>(input_count(shape), layer_recipe(shape));
}

Result<Circuit<Integers>> layer_polynomial(const CodeLayer::Shape& shape, Arena& arena) {
  return build_circuit<Integers>(input_count(shape), layer_recipe(shape), arena);
}

}  // namespace polycirc
