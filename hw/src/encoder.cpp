#include <algorithm>

#include "comparison.hpp"
#include "generator.hpp"
#include "text/description.hpp"
#include "text/measures.hpp"

namespace polycirc::hw {
namespace {

/// Says what a bit means, in the data's own names where the model has them.
class BitNamer {
 public:
  explicit BitNamer(const Model& model)
      : names_(text::code_names(model)), positions_(text::code_positions(model)) {}

  std::string operator()(const EncodedBit& bit) const {
    const char* const sign = bit.comparison == Comparison::greater ? ">" : "==";
    if (positions_.empty()) return fmt::format("byte {} {} {}", bit.position, sign, bit.threshold);
    const std::uint32_t feature = text::feature_of(bit, positions_);
    return fmt::format("{} {} {}", text::comment_text(names_.at(feature)), sign, bit.threshold);
  }

 private:
  std::vector<std::string> names_;
  std::vector<std::uint32_t> positions_;
};

/// The low `width` bits of a number in two's complement.
std::uint64_t low_bits(std::int64_t value, unsigned width) {
  return static_cast<std::uint64_t>(value) & ((std::uint64_t{1} << width) - 1);
}

std::string comparison(const EncodedBit& bit) {
  const unsigned width = 8 * size_bytes(bit.type);
  if (bit.comparison == Comparison::greater)
    return exceeds("row_i", std::uint64_t{8} * bit.position, width, is_signed(bit.type),
                   bit.threshold);
  return fmt::format("row_i[{}+:{}] == {}'d{}", std::uint64_t{8} * bit.position, width, width,
                     low_bits(bit.threshold, width));
}

void add_row_encoder(Generation& g, const BitNamer& name) {
  text::Lines ports;
  ports.add("    input  wire [{}-1:0] row_i,", std::uint64_t{8} * g.model.encoder().row_bytes());
  ports.add("    output wire [{}-1:0] bits_o", g.logic.bits.size());
  text::Lines body;
  for (std::size_t i = 0; i < g.logic.bits.size(); ++i) {
    body.add("  // {}\n  assign bits_o[{}] = {};", name(g.logic.bits[i]), i,
             comparison(g.logic.bits[i]));
  }
  body.add("\n  wire unused_row_bits = &{{1'b0, row_i}};");
  g.add_module(
      "_encoder",
      "// Compares each feature's code with its thresholds. The comparisons are spelt out bit by "
      "bit,\n// from the top, so that they take a few LUTs each and no carry chain.",
      ports.text(), body);
}

void add_steps(Generation& g, const BitNamer& name) {
  unsigned window = 1;
  for (const EncodedBit& bit : g.logic.bits) window = std::max(window, size_bytes(bit.type));
  const unsigned step_bits = bits_for(g.logic.bits.size());
  const unsigned count_bits = bits_for(g.model.encoder().row_bytes());
  const unsigned word_width = count_bits + 2 + 9 * window;
  g.values.set("WINDOW_BYTES", window)
      .set("CODE_BYTES", g.model.encoder().row_bytes())
      .set("STEP_BITS", step_bits)
      .set("COUNT_BITS", count_bits)
      .set("BYTE_CLOCKS", g.model.encoder().row_bytes() + g.logic.bits.size() + 1);

  text::Lines ports;
  ports.add("    input  wire aclk,");
  ports.add("    input  wire [{}-1:0] step_i,", step_bits);
  ports.add("    output reg  [{}-1:0] step_o", word_width);
  text::Lines body;
  body.add("  // {{after this many bytes, signed, equal, which bytes, threshold}}");
  body.add("  always @(posedge aclk) begin\n    case (step_i)");
  for (std::size_t i = 0; i < g.logic.bits.size(); ++i) {
    const EncodedBit& bit = g.logic.bits[i];
    const unsigned size = size_bytes(bit.type);
    body.add("      {}: step_o <= {{{}'d{}, 1'b{:d}, 1'b{:d}, {}'b{:b}, {}'h{:x}}};  // {}", i,
             count_bits, bit.position + size, is_signed(bit.type),
             bit.comparison == Comparison::equal, window, ((1U << size) - 1) << (window - size),
             8 * window, low_bits(bit.threshold, 8 * size) << (8 * (window - size)), name(bit));
  }
  body.add("      default: step_o <= {}'d0;\n    endcase\n  end", word_width);
  g.add_module("_steps", "// The byte encoder's program, as a ROM: one comparison for each bit.",
               ports.text(), body);
}

}  // namespace

void add_encoder_to_verilog(Generation& generation) {
  generation.count_apart("encoder", "_encoder");
  if (const auto image = generation.model.encoder().planes())
    return add_plane_encoder(generation, *image);
  const BitNamer name(generation.model);
  add_row_encoder(generation, name);
  for (TopLevel* const top : {&generation.row_top, &generation.byte_top}) {
    if (top->is_in_bytes) continue;
    top->body += generation.taking(*top).fill("row_encoder_instance.v");
    top->stream.data = "bits";
  }
  if (!generation.byte_top.is_in_bytes) return;

  add_steps(generation, name);
  generation.add_library_module("_byte_encoder");
  TopLevel& bytes = generation.byte_top;
  bytes.body += generation.taking(bytes).fill("byte_encoder_instance.v");
  bytes.stream = {"bits", "bits_valid", "bits_ready"};
  bytes.lesson = "lesson_q";
}

}  // namespace polycirc::hw
