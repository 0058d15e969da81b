#include <fmt/ranges.h>

#include "encoder.hpp"
#include "prices.inc"

namespace polycirc::host {
namespace {

/// Packing so few on an AVR would cost more time than the RAM is worth.
constexpr std::uint64_t few_bits = 64;

std::uint64_t packed_bytes(std::uint64_t bits) {
  return bits <= few_bits ? bits : (bits + 7) / 8;
}

}  // namespace

/// Bytes are combined, so neither alignment nor the machine's byte order matters. A signed code has
/// its sign bit inverted, to compare as unsigned.
std::string code_expression(FeatureType type, std::string_view bytes, std::uint32_t first) {
  const unsigned size = size_bytes(type);
  std::vector<std::string> terms;
  for (unsigned i = 0; i < size; ++i) {
    std::string byte = fmt::format("{}[{}]", bytes, first + i);
    if (is_signed(type) && i + 1 == size) byte = fmt::format("({} ^ 0x80u)", byte);
    terms.push_back(fmt::format("({}){}{}", size == 4 ? "uint32_t" : "unsigned", byte,
                                i == 0 ? "" : fmt::format(" << {}", 8 * i)));
  }
  return fmt::format("{}", fmt::join(terms, " | "));
}

KindLoops loop_over_kinds(std::span<const EncodedBit> bits, bool gathers) {
  std::string arrays;
  text::Lines loops;
  for (std::size_t first = 0, end = 0; first < bits.size(); first = end) {
    const EncodedBit& kind = bits[first];
    while (end < bits.size() && bits[end].type == kind.type &&
           bits[end].comparison == kind.comparison)
      ++end;
    const bool greater = kind.comparison == Comparison::greater;
    const bool compares = !(gathers && greater);
    const std::string group = text::upper_case(text::type_name(kind.type)) +
                              (gathers ? "_CODE" : "") + (greater ? "_ABOVE" : "_EQUAL");
    arrays +=
        array_of(group + "_AT", end - first, [&](auto i) { return bits[first + i].position; });
    if (compares) {
      arrays += array_of(group, end - first,
                         [&](auto i) { return bits[first + i].threshold - lowest(kind.type); });
    }
    loops.add("  for (i = 0; i < {}u; ++i) {{\n    const uint8_t *const at = row + {}_AT(i);",
              end - first, group);
    loops.add("    const {} code = {}{};", size_bytes(kind.type) == 4 ? "uint32_t" : "unsigned",
              code_expression(kind.type),
              compares ? fmt::format(", threshold = {}(i)", group) : "");
    loops.add("    {}({}u + i, code{});\n  }}", gathers ? "GATHER" : "APPEND_BIT", first,
              !compares ? ""
              : greater ? " > threshold"
                        : " == threshold");
  }
  return {arrays, loops.text()};
}

void EncoderStage::write_c(CSource& source) const {
  // To classify, wide tables make their own comparisons.
  if (source.footprint.is_wide() && !source.footprint.learns()) return;
  const std::vector<EncodedBit> bits = text::encoded_bits(source.model);
  const KindLoops kinds = loop_over_kinds(bits, /*gathers=*/false);
  const text::Templates own =
      source.scope()
          .set("BITS", bits.size())
          .set("FEW_BITS", few_bits)
          .set("UNPACKED_RAM", source.avr_ram_bytes + bits.size() - packed_bytes(bits.size()))
          .set("ENCODER_ARRAYS", kinds.arrays)
          .set("ENCODER_LOOPS", kinds.loops);
  source.values.add("MACROS", own.fill("bits.c") + '\n');
  source.values.add("STAGES", own.fill("encoder.c"));
}

/// Making a byte of each bit, and the arrays that say which of them each pin reads.
void EncoderStage::bill_c(const Footprint& n, const CodeForm& /*form*/, Bill& bill) const {
  const bool timed = !n.is_wide();
  bill.avr_ram.lesson_stack += packed_bytes(n.encoded_bits());
  bill.avr_ram.answer_stack += timed ? packed_bytes(n.encoded_bits()) : 0;
  bill.ram.answer_stack += timed ? n.bits() : 0;
  if (!timed && !n.learns()) return;
  std::uint64_t left = n.pins();
  for (const Footprint::Kind& kind : n.kinds) {
    const std::uint64_t bits = std::min(kind.bits, left);
    const std::uint64_t run = timed ? bits : 0;
    const unsigned size = size_bytes(kind.type);
    left -= bits;
    bill.add(piece::encoding_loop, 1, timed ? 1 : 0);
    bill.add(piece::encoded_bit, 0, run);
    if (size > 1) bill.add(size == 2 ? piece::encoded_16 : piece::encoded_32, 1, run);
    if (is_signed(kind.type)) bill.add(piece::encoded_sign, 1, run);
    if (index_bytes(n.row_bytes) > 1) bill.add(piece::encoded_far, 1, run);
    if (n.kinds.size() > 1) bill.add(piece::encoded_among_kinds, 1, run);
    bill.constant_bytes += bits * (index_bytes(n.row_bytes) + size);
  }
  bill.constant_bytes += n.pins() * index_bytes(n.bits());
}

void EncoderStage::bill_firmware(const Footprint& n, Bill& bill) const {
  bill.constant_bytes += n.bits() * (index_bytes(n.row_bytes) + n.feature_bytes());
}

POLYCIRC_HOST_STAGE(encoder, EncoderStage)

}  // namespace polycirc::host
