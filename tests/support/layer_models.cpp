#include "tests/support/layer_models.hpp"

#include <bit>
#include <cmath>
#include <deque>

#include "polycirc/stages/heads.hpp"
#include "polycirc/stages/runner.hpp"
#include "tests/support/checks.hpp"

namespace polycirc::test {
namespace {

std::vector<std::uint8_t> even_frames(const Frames::Shape& shape) {
  std::vector<Frames::Scale> scales;
  for (std::uint32_t i = 0; i < shape.codes() / shape.codes_per_scale(); ++i) {
    const bool is_mean = shape.bands == 0 && i % 2 == 0;
    scales.push_back(is_mean ? Frames::Scale{-30'000, 8}
                             : Frames::Scale{static_cast<int>(500 + 40 * i), 5});
  }
  std::vector<std::uint16_t> edges;
  for (std::uint32_t b = 0; b < shape.bands + 2 && shape.bands > 0; ++b)
    edges.push_back(static_cast<std::uint16_t>(b * (shape.size() / 2 - 1) / (shape.bands + 1)));
  return host::section_of(Frames{shape, scales, edges});
}

std::vector<std::uint8_t> random_layer(CodeLayer::Shape shape, std::uint32_t top_input,
                                       Random& random) {
  std::vector<std::uint8_t> weights(shape.weight_bytes());
  for (std::uint8_t& byte : weights) byte = static_cast<std::uint8_t>(random.next());
  // The first output's are all the highest, which fills a lane of the C.
  for (std::uint32_t input = 0; input < shape.patch(); ++input)
    weights[shape.bit_of(0, input) / 8] |= static_cast<std::uint8_t>(shape.top_weight());
  const auto spread =
      static_cast<std::uint32_t>(std::sqrt(shape.patch()) * top_input * shape.top_weight() / 2);
  shape.fraction_bits = 9 + static_cast<std::uint32_t>(std::bit_width(spread)) - shape.code_bits;
  std::vector<CodeLayer::Cut> cuts(shape.outputs);
  for (CodeLayer::Cut& cut : cuts) {
    // Compilers work out arguments in different orders.
    const auto scale = static_cast<int>(300 + random.below(724));
    cut = CodeLayer::Cut::of(-static_cast<int>(random.below(spread)), scale);
  }
  return host::section_of(CodeLayer{shape, cuts, weights});
}

}  // namespace

host::StoredModel layered_model(const host::StackShape& stack, std::uint64_t seed) {
  Random random(seed);
  std::vector<std::vector<std::uint8_t>> sections = {
      stack.lines ? to_vector(head_bytes(*stack.lines)) : even_frames(stack.frames)};
  for (std::uint32_t top = 255; const CodeLayer::Shape& shape : stack.layers)
    sections.push_back(random_layer(shape, std::exchange(top, shape.top_code()), random));
  std::vector<ModelSection> stages;
  stages.reserve(sections.size() + 1);
  for (const std::vector<std::uint8_t>& section : sections)
    stages.push_back({CodeLayer::tag, section});
  stages.front().tag = stack.lines ? PictureLines::tag : Frames::tag;
  stages.push_back({TimePool::tag, head_bytes(stack.pool)});

  SignalRecipe recipe{
      .framing = {.channels = stack.frames.channels}, .weight_bits = 3, .seed = seed};
  if (stack.lines)
    recipe.picture = {stack.lines->width, stack.lines->height, stack.lines->channels};
  const host::StoredModel blank =
      model_reading(std::array<EncodedBit, 2>{}, stack.pool.channels, recipe, {}, stages);
  host::HeapArena memory(Runner::bytes_needed(*blank));
  Runner runner = host::expect(Runner::create(*blank, memory));
  constexpr std::uint32_t probed = 4;
  const host::Rows rows = probing_rows(*blank, probed);
  std::vector<EncodedBit> bits;
  for (std::size_t r = 0; r < probed; ++r) {
    const Row codes = host::expect(runner.codes_of(rows.view()[r]));
    for (std::uint32_t c = 0; c < codes.size(); ++c)
      bits.push_back(
          {c, FeatureType::u8, r == 0 ? Comparison::greater : Comparison::equal, codes[c]});
  }
  return model_reading(bits, stack.pool.channels, recipe, {}, stages);
}

host::StoredModel random_detector(const DetectorRecipe& recipe) {
  Random random(1);
  std::deque<std::vector<std::uint8_t>> kept;
  std::vector<ModelSection> stages = {{ActivityGate::tag, head_bytes(recipe.gate)},
                                      {Frames::tag, kept.emplace_back(even_frames(recipe.frames))}};
  for (std::uint32_t top = 255; const CodeLayer::Shape& shape : recipe.layers)
    stages.push_back({CodeLayer::tag, kept.emplace_back(random_layer(
                                          shape, std::exchange(top, shape.top_code()), random))});
  const std::array<std::uint32_t, 3> pauses = {1, 2, 5};
  stages.push_back(
      {EventHead::tag,
       kept.emplace_back(host::section_of(EventHead{
           {.smoothing = recipe.smoothing, .floor = 20, .shift = recipe.smoothing / 3}, pauses}))});
  std::vector<EncodedBit> bits(48);
  for (std::uint32_t i = 0; i < bits.size(); ++i)
    bits[i] = {i % 8, FeatureType::u8, Comparison::greater, i / 8 * 2 + 1};
  return model_reading(bits, 8, {.framing = {.channels = recipe.frames.channels}, .weight_bits = 3},
                       {}, stages);
}

std::vector<DetectorRecipe> detectors_to_test() {
  // A gate has channels, block, history, stride, the bits of its level and its usual level, its
  // least and its most, and a hangover. Frames start with channels, capacity and rate.
  return {{{1, 20, 2, 3, 0, 4, 50, 3000, 6},
           {1, 0, 4000, 1, 40, 20, 5, 8},
           {{8, 16, 4, 1, 2, 4, 4}, {16, 8, 2, 1, 1, 2, 4}},
           3},
          {{3, 3, 0, 1, 2, 3, 90, 9000, 11}, {3, 0, 50, 1, 3, 3, 1}, {{6, 8, 2, 1, 1, 4, 4}}, 1}};
}

std::vector<host::StackShape> stacks_to_test() {
  // A layer has inputs, outputs, span, window, stride, and the bits of its weights and its codes.
  return {{{.channels = 1,
            .capacity = 150,
            .window = 32,
            .hop = 20,
            .size_bits = 5,
            .bands = 8,
            .tail = 3},
           {{8, 16, 4, 1, 2, 4, 4}, {16, 8, 3, 1, 1, 4, 4}},
           {.channels = 8, .gain_bits = 4}},
          {{.channels = 3, .window = 3, .hop = 2, .size_bits = 1},
           {{6, 8, 2, 3, 2, 2, 2}, {8, 16, 4, 4, 1, 1, 3}},
           {.channels = 16, .window = 3, .hop = 2, .gain_bits = 5}},
          {{.channels = 2, .window = 51, .hop = 51, .size_bits = 4, .bands = 3, .decimation = 3},
           {{6, 8, 2, 2, 1, 4, 4}},
           {.channels = 8, .kind = TimePool::Kind::peak, .window = 2, .hop = 3}},
          {{.channels = 1,
            .capacity = 700,
            .window = 256,
            .hop = 200,
            .size_bits = 8,
            .bands = 24,
            .tail = 1},
           {{24, 8, 4, 1, 1, 2, 4}},
           {.channels = 8, .kind = TimePool::Kind::peak, .gain_bits = 7}}};
}

host::StackShape random_picture_stack(std::uint64_t seed) {
  Random random(seed);
  const PictureLines lines{4 + random.below(9), 4 + random.below(9),
                           static_cast<std::uint32_t>(seed % 4 + 1)};
  host::StackShape stack{{},
                         {},
                         {.channels = lines.channels,
                          .gain_bits = random.below(5),
                          .width = lines.width,
                          .height = lines.height},
                         lines};
  TimePool& last = stack.pool;
  for (std::uint32_t left = 1 + random.below(3); left > 0; --left) {
    const std::uint32_t span = last.channels % 4 == 0 ? 1 + 2 * random.below(3) : 4;
    const std::uint32_t margin = (span - 1) / 2;
    const CodeLayer::Shape& layer = stack.layers.emplace_back(
        CodeLayer::Shape{last.channels, 8 + 8 * random.below(2), span, span - margin,
                         1 + random.below(span > 1 ? 2 : 1), 1U << random.below(3),
                         2 + random.below(3), 0, last.width, last.height, margin});
    last.channels = layer.outputs;
    last.width = layer.output_width();
    last.height = layer.output_height();
  }
  last.kind = random.below(4) == 0 ? TimePool::Kind::peak : TimePool::Kind::mean;
  return stack;
}

std::vector<host::TrainedLayer> layers_of(const Model& model) {
  std::vector<host::TrainedLayer> layers;
  for (std::uint32_t s = 1; model.stage(s).name() == "layer"; ++s) {
    const auto [shape, cuts, weights] = CodeLayer::in(model.stage(s).section).value();
    layers.push_back({shape, to_vector(cuts), to_vector(weights)});
  }
  return layers;
}

}  // namespace polycirc::test
