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
  const std::size_t record_words = shape.span * frame_words + 2;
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

/// Makes room at the end of a plane, and packs there the low or the high nibble of each code.
void push_frame(engine::Program& p, const EngineSource::Codes& codes, engine::Address plane,
                std::uint32_t span, bool is_high) {
  using engine::Register;
  const std::uint32_t frame_bytes = (codes.count + 7) / 8 * 4;
  const std::uint32_t kept = (span - 1) * frame_bytes;
  copy(p, plane, plane + static_cast<engine::Address>(frame_bytes), kept, /*is_aligned=*/true);
  std::optional<Register> mask;
  if (codes.top > 15) mask.emplace(p, 0x0F0F'0F0F);
  Register from(p, codes.at);
  Register to(p, plane + static_cast<engine::Address>(kept));
  p.walk(to, 4, frame_bytes / 4, [&] {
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
}

}  // namespace

void write_engine_layer(EngineSource& source, const CodeLayer& layer) {
  using engine::Register;
  engine::Program& p = source.p;
  const CodeLayer::Shape& shape = layer.shape;
  const std::uint32_t frame_words = (shape.inputs + 7) / 8;
  const std::uint32_t words = shape.span * frame_words;
  const EngineSource::Codes inputs = source.replace_codes(shape.outputs, shape.top_code());
  const auto add_plane = [&](bool is_high) {
    const engine::Address plane = p.state(std::uint64_t{4} * words);
    push_frame(p, inputs, plane, shape.span, is_high);
    return plane;
  };
  const Register low(p, add_plane(false));
  std::optional<Register> high;
  if (inputs.top > 15) high.emplace(p, add_plane(true));
  source.every(shape.window, shape.stride);

  const auto sum_by = [&](Register& sum, engine::Operand fields) {
    p.dot(sum, fields, low, words);
    if (!high) return;
    Register more(p);
    p.dot(more, fields, *high, words);
    more *= 16;
    sum += more;
  };
  // A field u stands for 2u less the top weight, and that second part is the same for every output.
  Register shared(p);
  sum_by(shared, p.constants(std::vector<std::uint32_t>(words, 0x1111'1111 * shape.top_weight())));
  const Register reach(p, CodeLayer::Cut::reach);
  Register record(p, p.constants(records_of(layer, frame_words)));
  Register code(p, source.codes.at);
  const auto cut_at = static_cast<engine::Address>(4 * words);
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
}

}  // namespace polycirc::host
