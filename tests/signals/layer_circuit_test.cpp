// A layer's kernels and its trainer, against the polynomial circuit that defines it.

#include "polycirc/models/layer_circuit.hpp"

#include "host/train/src/layers/layer_pass.hpp"
#include "polycirc/circuit/reverse.hpp"
#include "support/memory.hpp"
#include "tests/support/circuits.hpp"
#include "tests/support/layer_models.hpp"

namespace polycirc::test {
namespace {

using Integer = Integers::Value;

struct LayerCircuit {
  explicit LayerCircuit(const CodeLayer::Shape& shape)
      : memory(circuit_bytes<Integers>(layer_polynomial_size(shape))),
        circuit(host::expect(layer_polynomial(shape, memory))) {}

  host::HeapArena memory;
  Circuit<Integers> circuit;
};

TEST_CASE("a layer's kernel gives what its circuit does") {
  const host::StoredModel model = layered_model(GENERATE(from_range(stacks_to_test())));
  Random random(1);
  for (std::uint32_t s = 1; model->stage(s).name() == "layer"; ++s) {
    const CodeLayer layer = CodeLayer::in(model->stage(s).section).value();
    const CodeLayer::Shape& shape = layer.shape;
    const LayerCircuit defined(shape);
    std::vector<Integer> parameters(std::size_t{shape.outputs} * shape.patch());
    for (std::uint32_t i = 0; i < parameters.size(); ++i)
      parameters[i] = layer.weight(i / shape.patch(), i % shape.patch());
    for (const CodeLayer::Cut cut : layer.cuts) parameters.push_back(cut.threshold());
    for (const CodeLayer::Cut cut : layer.cuts) parameters.push_back(cut.scale());

    std::vector<std::uint8_t> patch(shape.patch());
    std::vector<std::uint8_t> codes(shape.outputs);
    std::set<int> met;
    for (int turn = 0; turn < 20; ++turn) {
      for (std::uint8_t& code : patch)
        code = static_cast<std::uint8_t>(random.below(s == 1 ? 256 : 4));
      layer.apply(patch, codes);
      std::vector<Integer> inputs = parameters;
      inputs.insert(inputs.end(), patch.begin(), patch.end());
      REQUIRE(std::vector<Integer>(codes.begin(), codes.end()) == run(defined.circuit, inputs));
      met.insert(codes.begin(), codes.end());
    }
    CHECK(met.size() > 3);
  }
}

/// A layer at the end of its training, when its normalising is fixed. With deviations of 256 that
/// is a subtraction, so nothing is rounded.
struct SettledLayer {
  SettledLayer(const CodeLayer::Shape& shape, Kernel kernel, Random& random)
      : weights(shape, random), pass(weights, host::vectors_of(kernel)), defined(shape) {
    weights.refresh(/*rounded=*/true);
    std::vector<std::int32_t> means(shape.outputs);
    for (std::int32_t& mean : means) mean = -static_cast<std::int32_t>(random.below(500));
    pass.settle(means, std::vector<std::int32_t>(shape.outputs, 256));
    for (std::uint32_t i = 0; i < shape.outputs * shape.patch(); ++i)
      parameters.push_back(
          weights.by_input[host::paired(i / shape.patch(), i % shape.patch(), shape.patch())]);
    parameters.insert(parameters.end(), means.begin(), means.end());
    parameters.insert(parameters.end(), shape.outputs, host::codes_per_step(shape));
  }

  /// A copy of its circuit for each patch of `frames`, all with the parameters from input `first`.
  std::vector<Wire> place(CircuitBuilder<Integers>& builder, std::size_t first,
                          std::vector<Wire> frames) const {
    const CodeLayer::Shape& shape = weights.shape;
    frames.insert(frames.begin(), std::size_t{shape.span - shape.window} * shape.inputs,
                  builder.constant(0));
    std::vector<Wire> codes;
    for (std::size_t start = 0; start + shape.patch() <= frames.size();
         start += std::size_t{shape.stride} * shape.inputs) {
      const auto moved = builder.append(defined.circuit, [&](std::size_t i) {
        return i < parameters.size() ? builder.input(first + i)
                                     : frames[start + i - parameters.size()];
      });
      std::ranges::transform(defined.circuit.outputs(), std::back_inserter(codes), moved);
    }
    return codes;
  }

  /// The trainer's changes of the weights and the thresholds, times `scale`.
  [[nodiscard]] std::vector<Integer> changes(Integer scale) const {
    std::vector<Integer> all;
    for (const auto* const part : {&pass.weight_gradients, &pass.offset_gradients}) {
      for (const std::int32_t change : *part) all.push_back(change * scale);
    }
    return all;
  }

  host::LayerWeights weights;
  host::LayerPass pass;
  LayerCircuit defined;
  std::vector<Integer> parameters;
};

TEST_CASE("the trainer's changes through two layers are their circuit's reverse derivative") {
  const std::uint32_t weight_bits = GENERATE(1U, 2U, 4U);
  const std::uint32_t code_bits = GENERATE(2U, 4U);
  for (std::size_t k = 0; const std::optional<Kernel> kernel = Kernel::available(k); ++k) {
    CAPTURE(weight_bits, code_bits, kernel->name());
    Random random(k);
    SettledLayer first({6, 8, 4, 1, 2, weight_bits, code_bits, 16}, *kernel, random);
    SettledLayer second({8, 8, 2, 2, 1, weight_bits, code_bits, 16}, *kernel, random);
    std::vector<std::int16_t> frames(std::size_t{6} * 11);
    for (std::int16_t& code : frames) code = static_cast<std::int16_t>(random.below(4));

    std::uint32_t length = 11;
    host::Patches& lower = first.pass.patches;
    host::Patches& upper = second.pass.patches;
    lower.lay_out({&length, 1});
    upper.lay_out({&length, 1});
    std::ranges::copy(frames, &lower.codes[lower.frame_starts[0]]);
    std::vector<std::int16_t> codes(std::size_t{8} * length);
    first.pass.forward(upper.codes.data(), upper.frame_starts);
    second.pass.forward(codes.data(), upper.output_starts);
    std::vector<std::int32_t> asked(codes.size());
    for (std::int32_t& change : asked) change = static_cast<std::int32_t>(random.below(7)) - 3;
    second.pass.reverse(asked.data(), upper.output_starts, 1 << 24, /*reaches_inputs=*/true);
    first.pass.reverse(second.pass.input_gradients.data(), upper.frame_starts, 1 << 24,
                       /*reaches_inputs=*/false);

    std::vector<Integer> inputs = first.parameters;
    inputs.insert(inputs.end(), second.parameters.begin(), second.parameters.end());
    inputs.insert(inputs.end(), frames.begin(), frames.end());
    const auto recipe = [&](CircuitBuilder<Integers>& builder) {
      std::vector<Wire> wires;
      for (std::size_t i = inputs.size() - frames.size(); i < inputs.size(); ++i)
        wires.push_back(builder.input(i));
      wires = first.place(builder, 0, wires);
      for (const Wire code : second.place(builder, first.parameters.size(), wires))
        builder.output(code);
    };
    host::HeapArena memory(1 << 22);
    const Circuit<Integers> both =
        host::expect(build_circuit<Integers>(inputs.size(), recipe, memory));
    REQUIRE(run(both, inputs) == std::vector<Integer>(codes.begin(), codes.end()));
    inputs.insert(inputs.end(), asked.begin(), asked.end());
    const std::vector<Integer> generic = run(host::expect(reverse(both, memory)), inputs);

    // The trainer leaves out each layer's scale, since its steps do not depend on that.
    const Integer scale = host::codes_per_step(first.weights.shape);
    for (const auto& [changes, start] :
         {std::pair(first.changes(scale * scale), std::size_t{0}),
          std::pair(second.changes(scale), first.parameters.size())}) {
      CHECK(changes == to_vector(std::span(generic).subspan(start, changes.size())));
      CHECK(std::ssize(changes) - std::ranges::count(changes, 0) > 10);
    }
  }
}

}  // namespace
}  // namespace polycirc::test
