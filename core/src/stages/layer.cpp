#include "polycirc/stages/layer.hpp"

#include <array>

#include "stages/recent.hpp"

namespace polycirc {
namespace {

static_assert(sizeof(CodeLayer::Shape) == 44 && sizeof(CodeLayer::Cut) == 4);

bool within(std::uint32_t value, std::uint32_t most) {
  return value - 1 < most;
}

/// The last line has to reach an output, or the answer would come before the picture's end.
bool has_sound_sides(const CodeLayer::Shape& shape) {
  if (!shape.is_picture()) return shape.height == 0 && shape.margin == 0;
  return detail::built_in("lines") && within(shape.width, PictureLines::max_side) &&
         within(shape.height, PictureLines::max_side) && shape.margin <= (shape.span - 1) / 2 &&
         shape.window == shape.span - shape.margin && shape.patch() <= CodeLayer::max_patch &&
         std::min(shape.width, shape.height) + 2 * shape.margin >= shape.span &&
         (shape.height + shape.margin - shape.window) % shape.stride <= shape.margin;
}

bool is_sound(const CodeLayer::Shape& shape) {
  return within(shape.inputs, CodeLayer::max_channels) &&
         within(shape.outputs, CodeLayer::max_channels) && shape.outputs % CodeLayer::group == 0 &&
         within(shape.span, CodeLayer::max_span) && shape.column_codes() % 4 == 0 &&
         within(shape.window, 0xFFFF) && within(shape.stride, 0xFF) &&
         within(shape.weight_bits, 4) && shape.weight_bits != 3 && within(shape.code_bits, 4) &&
         shape.fraction_bits < 31 && has_sound_sides(shape);
}

/// The state is a u32 count of lines, and then the columns. Once a picture's own lines are in, each
/// step brings a line of its margin, and after those it is for the next stage's margin.
bool step_over_picture(const CodeLayer& layer, detail::Signals& signals, std::uint8_t* output) {
  const CodeLayer::Shape& shape = layer.shape;
  std::uint32_t& taken = *reinterpret_cast<std::uint32_t*>(signals.state);
  if (taken == shape.height + shape.margin) return true;
  const std::size_t size = shape.column_codes();
  const std::span columns(signals.state + 4, shape.columns() * size);
  for (std::size_t x = 0; x < shape.width; ++x) {
    const std::span column = columns.subspan((shape.margin + x) * size, size);
    const auto newest = std::ranges::copy(column.subspan(shape.inputs), column.begin()).out;
    if (taken < shape.height) {
      std::ranges::copy(signals.codes.subspan(x * shape.inputs, shape.inputs), newest);
    } else {
      std::fill_n(newest, shape.inputs, 0);
    }
  }
  if (++taken < shape.window || (taken - shape.window) % shape.stride != 0) return false;
  for (std::size_t x = 0; x < shape.output_width(); ++x) {
    layer.apply(columns.subspan(x * shape.stride * size, shape.patch()),
                {output + x * shape.outputs, shape.outputs});
  }
  signals.codes = {output, std::size_t{shape.output_width()} * shape.outputs};
  return true;
}

struct OpenLayer {
  CodeLayer layer;
  std::uint8_t* codes;
};

}  // namespace

std::optional<CodeLayer> CodeLayer::in(std::span<const std::uint8_t> section) {
  detail::Reader in(section);
  const std::span<const Shape> shape = detail::read_records<Shape>(in, 1);
  if (shape.empty() || !is_sound(shape[0])) return std::nullopt;
  const CodeLayer layer{shape[0], detail::read_records<Cut>(in, shape[0].outputs),
                        in.array(shape[0].weight_bytes())};
  return in.finished() ? std::optional(layer) : std::nullopt;
}

std::int32_t CodeLayer::weight(std::uint32_t output, std::uint32_t input) const {
  const std::size_t bit = shape.bit_of(output, input);
  const auto top = static_cast<std::int32_t>(shape.top_weight());
  return 2 * (weights[bit / 8] >> bit % 8 & top) - top;
}

std::uint8_t CodeLayer::cut(std::uint32_t output, std::int32_t sum) const {
  const Cut own = cuts[output];
  const std::int32_t excess = std::clamp<std::int32_t>(sum - own.threshold(), 0, Cut::reach);
  return static_cast<std::uint8_t>(std::min(
      static_cast<std::uint32_t>(excess * own.scale()) >> shape.fraction_bits, shape.top_code()));
}

void CodeLayer::apply(std::span<const std::uint8_t> patch, std::span<std::uint8_t> codes) const {
  require(patch.size() == shape.patch() && codes.size() == shape.outputs);
  const std::uint32_t bits = shape.weight_bits;
  const std::uint32_t top = shape.top_weight();
  std::uint32_t all = 0;
  for (const std::uint8_t code : patch) all += code;
  const std::uint8_t* at = weights.data();
  for (std::uint32_t first = 0; first < shape.outputs; first += group) {
    std::array<std::uint32_t, group> sums = {};
    for (const std::uint32_t code : patch) {
      std::uint32_t fields = 0;
      for (std::uint32_t byte = 0; byte < bits; ++byte) fields |= std::uint32_t{*at++} << 8 * byte;
      for (std::uint32_t j = 0; j < group; ++j) sums[j] += (fields >> j * bits & top) * code;
    }
    for (std::uint32_t j = 0; j < group; ++j)
      codes[first + j] = cut(first + j, static_cast<std::int32_t>(2 * sums[j] - top * all));
  }
}

namespace detail {

Status open_layer(Opening& opening) {
  Stage& stage = opening.stage;
  const std::optional<CodeLayer> layer = CodeLayer::in(stage.section);
  if (!layer) return Status::malformed;
  const CodeLayer::Shape& shape = layer->shape;
  stage.input_bytes = shape.input_width() * shape.inputs;
  stage.output_bytes = shape.output_width() * shape.outputs;
  stage.state_bytes = shape.state_bytes();
  stage.window = shape.is_picture() ? 1 : shape.window;
  stage.hop = shape.is_picture() ? 1 : shape.stride;
  stage.input_lines = static_cast<std::uint16_t>(shape.height);
  stage.output_lines = static_cast<std::uint16_t>(shape.output_height());
  stage.needs_frames = true;
  opening.keep(OpenLayer{
      *layer, opening.scratch.take_for_overwrite<std::uint8_t>(stage.output_bytes).data()});
  return Status::ok;
}

bool step_layer(Signals& signals) {
  const auto& [layer, output] = *static_cast<const OpenLayer*>(signals.opened);
  if (built_in("lines") && layer.shape.is_picture())
    return step_over_picture(layer, signals, output);
  const Row patch = keep_recent(signals, layer.shape.span, layer.shape.window, layer.shape.stride);
  if (patch.empty()) return false;
  const std::span codes(output, layer.shape.outputs);
  layer.apply(patch, codes);
  signals.codes = codes;
  return true;
}

}  // namespace detail
}  // namespace polycirc
