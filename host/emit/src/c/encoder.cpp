#include <fmt/ranges.h>

#include "arrays.hpp"
#include "c_source.hpp"
#include "text/description.hpp"

namespace polycirc::host {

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

void add_encoder_to_c(CSource& source) {
  if (const auto image = source.model.encoder().planes()) return add_planes(source, *image);
  // To classify, wide tables make their own comparisons.
  if (source.model.network().is_wide() && !source.options.learner) return;
  const std::vector<EncodedBit> bits = text::encoded_bits(source.model);
  const KindLoops kinds = loop_over_kinds(bits, /*gathers=*/false);
  source.values.flag("encodes")
      .set("BITS", bits.size())
      .set("ENCODER_ARRAYS", kinds.arrays)
      .set("ENCODER_LOOPS", source.before_encoder + kinds.loops);
  source.definitions += source.values.fill("encoder.c");
}

}  // namespace polycirc::host
