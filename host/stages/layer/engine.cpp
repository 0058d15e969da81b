// A layer on the engine. The patch is kept as nibbles, and each weight's field is one too, so an
// output's sum is one `dot`. Codes that pass 15 make two planes of nibbles, and take two.

#include "layer.hpp"

namespace polycirc::host {
namespace {

/// Two words of bytes interleave into one of nibbles, which orders each eight as 0 4 1 5 2 6 3 7.
constexpr std::uint32_t nibble_of(std::uint32_t input) {
  return input % 4 * 2 + input / 4 % 2;
}

/// For each output: its fields in the order of the patch, its threshold and its scale.
std::vector<std::uint32_t> records_of(const CodeLayer& layer, std::uint32_t frame_words) {
  const CodeLayer::Shape& shape = layer.shape;
  const std::size_t record_words = shape.patch() / shape.inputs * frame_words + 2;
  std::vector<std::uint32_t> words(shape.outputs * record_words);
  for (std::uint32_t output = 0; output < layer.cuts.size(); ++output) {
    const std::span record = std::span(words).subspan(output * record_words, record_words);
    for (std::uint32_t i = 0; i < shape.patch(); ++i) {
      const std::uint32_t input = i % shape.inputs;
      const std::uint32_t field =
          (static_cast<std::uint32_t>(layer.weight(output, i)) + shape.top_weight()) / 2;
      record[i / shape.inputs * frame_words + input / 8] |= field << 4 * nibble_of(input);
    }
    record[record_words - 2] = static_cast<std::uint32_t>(layer.cuts[output].threshold());
    record[record_words - 1] = static_cast<std::uint32_t>(layer.cuts[output].scale());
  }
  return words;
}

/// Slides each column of a plane, and packs at its end the low or the high nibble of each code.
void push_frame(engine::Program& p, const CodeLayer::Shape& shape, const EngineSource::Codes& codes,
                engine::Address plane, bool is_high) {
  using engine::Register;
  const std::uint32_t frame_words = (shape.inputs + 7) / 8;
  std::optional<Register> mask;
  if (codes.top > 15) mask.emplace(p, 0x0F0F'0F0F);
  Register from(p, codes.at);
  Register to(p, plane + static_cast<engine::Address>(4 * shape.margin * shape.span * frame_words));
  p.repeat(shape.input_width(), [&] {
    p.walk(to, 4, (shape.span - 1) * frame_words, [&] {
      p.store(engine::word(to),
              Register(p, engine::word(to, static_cast<engine::Address>(4 * frame_words))));
    });
    p.walk(to, 4, frame_words, [&] {
      Register first(p, engine::word(from));
      Register second(p, engine::word(from, 4));
      for (Register* const four : {&first, &second}) {
        if (is_high) *four >>= 4;
        if (mask) *four &= *mask;
      }
      second *= 16;
      first += second;
      p.store(engine::word(to), first);
      from += 8;
    });
  });
}

/// Counts a picture's lines. After its own, `inputs` become a line of its margin, and after those
/// the step is `passed` on.
void count_line(EngineSource& source, const CodeLayer::Shape& shape,
                const EngineSource::Codes& inputs, engine::Label passed) {
  engine::Program& p = source.p;
  const engine::Address count = p.state(4);
  engine::Register taken(p);
  p.sometimes(source.steps_for(shape.height), [&] {
    taken = engine::word(count);
    p.jump_if(taken == shape.height + shape.margin, passed);
    taken += 1;
    p.store(engine::word(count), taken);
    if (shape.margin == 0) return;
    p.when(taken > shape.height, [&] {
      p.sometimes(1.0 * shape.margin / source.steps_for(shape.height), [&] {
        engine::Register at(p, inputs.at);
        p.walk(at, 4, inputs.count / 4, [&] { p.store(engine::word(at), 0); });
      });
    });
  });
}

/// The outputs of each patch in a line. `high` is absent if the inputs are nibbles.
void apply_layer(EngineSource& source, const CodeLayer& layer, engine::Address low_plane,
                 std::optional<engine::Address> high_plane) {
  using engine::Register;
  engine::Program& p = source.p;
  const CodeLayer::Shape& shape = layer.shape;
  const std::uint32_t frame_words = (shape.inputs + 7) / 8;
  const std::uint32_t words = shape.patch() / shape.inputs * frame_words;
  if (words > engine::Instruction::longest_dot)
    throw InputError("a layer of this model sums too many codes for the engine. Use C.");
  Register low(p, low_plane);
  std::optional<Register> high;
  if (high_plane) high.emplace(p, *high_plane);
  const auto sum_by = [&](Register& sum, engine::Operand fields) {
    p.dot(sum, fields, low, words);
    if (!high) return;
    Register more(p);
    p.dot(more, fields, *high, words);
    more *= 16;
    sum += more;
  };
  const Register reach(p, CodeLayer::Cut::reach);
  Register code(p, source.codes.at);
  const auto cut_at = static_cast<engine::Address>(4 * words);
  p.repeat(shape.output_width(), [&] {
    // A field u stands for 2u less the top weight, and that second part is the same for every
    // output.
    Register shared(p);
    sum_by(shared,
           p.constants(std::vector<std::uint32_t>(words, 0x1111'1111 * shape.top_weight())));
    Register record(p, p.constants(records_of(layer, frame_words)));
    p.walk(code, 1, shape.outputs, [&] {
      Register sum(p);
      sum_by(sum, record);
      sum += sum;
      sum -= shared;
      sum -= Register(p, engine::word(record, cut_at));
      sum = most(sum, 0);
      sum = least(sum, reach);
      sum *= Register(p, engine::word(record, cut_at + 4));
      sum >>= shape.fraction_bits;
      sum = least(sum, shape.top_code());
      p.store(engine::byte(code), sum);
      record += cut_at + 8;
    });
    if (!shape.is_picture()) return;
    const std::uint32_t moved = 4 * shape.stride * shape.span * frame_words;
    low += moved;
    if (high) *high += moved;
  });
}

}  // namespace

void write_engine_layer(EngineSource& source, const CodeLayer& layer) {
  engine::Program& p = source.p;
  const CodeLayer::Shape& shape = layer.shape;
  const bool is_picture = shape.is_picture();
  const EngineSource::Codes inputs =
      source.replace_codes(shape.output_width() * shape.outputs, shape.top_code());
  const std::uint64_t plane_bytes = 4 * parts_of(shape.inputs, 8) * shape.span * shape.columns();
  const engine::Address low = p.state(plane_bytes);
  const auto high = inputs.top > 15 ? std::optional(p.state(plane_bytes)) : std::nullopt;

  // A picture's clocks are counted for all its lines at once.
  const engine::Label passed = p.label();
  if (is_picture) count_line(source, shape, inputs, passed);
  p.sometimes(is_picture ? shape.height + shape.margin : 1, [&] {
    push_frame(p, shape, inputs, low, /*is_high=*/false);
    if (high) push_frame(p, shape, inputs, *high, /*is_high=*/true);
    source.wait_for(shape.window, shape.stride);
  });
  if (!is_picture) source.slow_by(shape.stride);
  p.sometimes(is_picture ? shape.output_height() : 1,
              [&] { apply_layer(source, layer, low, high); });
  p.bind(passed);
}

}  // namespace polycirc::host
