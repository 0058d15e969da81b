// The planes, and the tables that slide over them. core's sliding.hpp has the same scheme.

#include <algorithm>

#include "arrays.hpp"
#include "c_source.hpp"

namespace polycirc::host {

void add_planes(CSource& source, const PlaneEncoder& image) {
  text::Lines calls;
  std::size_t levels = 0;
  for (std::size_t i = 0; const BitPlane& plane : image.planes) {
    const bool is_level = plane.contrast == Contrast::none;
    levels += is_level ? 1 : 0;
    calls.add("  stack_{}(row + {}u, {}u, bits + {}u * PIXELS{});",
              is_level ? "levels" : "contrasts", plane.channel * size_bytes(image.type),
              plane.threshold - (is_level ? lowest(image.type) : 0), i++,
              is_level ? ""
                       : fmt::format(", {}, {}", plane.looks_under() ? "UNDER" : "OVER",
                                     plane.looks_up() ? "ABOVE" : "LEFT"));
  }
  source.values.flag("levels", levels > 0)
      .flag("contrasts", levels < image.planes.size())
      .set("CODE_TYPE", image.type == FeatureType::u8 ? "unsigned" : "uint32_t")
      .set("PIXEL_CODE", code_expression(image.type))
      .set("PLANE_CALLS", source.before_encoder + calls.text());
  source.definitions += source.values.fill("planes.c");
}

void add_sliding_tables(CSource& source) {
  const TableNetwork& network = source.model.network();
  const unsigned fan_in = network.fan_in();
  const unsigned words = fan_in == 6 ? 2 : 1;
  const auto entries = tabulate(std::size_t{network.table_count()} * words, [&](auto i) {
    return static_cast<std::uint32_t>(network.truth_table(i / words) >> (32 * (i % words)));
  });
  text::Lines pin_words;
  text::Lines macros;
  for (unsigned k = 0; k < fan_in; ++k) {
    pin_words.add("  const uint32_t p{0} = PIN({0});", k);
    if (k >= 2 && k < 5)
      macros.add("#define OF_{0}(entries) pick(p{1}, OF_{1}(entries), OF_{1}((entries) >> {2}))",
                 k + 1, k, 1U << k);
  }
  const std::uint64_t positions = network.slide().block_mask();
  source.values.set("ENTRY_ARRAY", c_array("ENTRY", entries, /*in_hex=*/true))
      .set("TABLE_WORDS", words)
      .set("FIRST_POSITIONS", fmt::format("{:08X}", positions & 0xFFFF'FFFFU))
      .set("LAST_POSITIONS", fmt::format("{:08X}", positions >> 32))
      .set("PIN_WORDS", pin_words.text())
      .set("LOOK_UP_MACROS", macros.text())
      .set("LOOK_UP", words == 2 ? "pick(p5, OF_5(entries[0]), OF_5(entries[1]))"
                                 : fmt::format("OF_{}(entries[0])", fan_in))
      .set("TABLE_ENTRIES", words == 2 ? "{READ_ENTRY(entry_values[2u * table]),\n"
                                         "                                             "
                                         "READ_ENTRY(entry_values[2u * table + 1u])}"
                                       : "{READ_ENTRY(entry_values[table])}");
  source.definitions += source.values.fill("sliding_tables.c");
  source.values.set("VOTE", source.values.fill("sliding_vote.c"));
}

}  // namespace polycirc::host
