#include <algorithm>

#include "arrays.hpp"
#include "c_source.hpp"

namespace polycirc::host {
namespace {

/// The number that pins `first` to `end` spell, by Horner's rule.
std::string spelling(unsigned first, unsigned end) {
  if (first >= end) return "0u";
  if (first + 1 == end) return fmt::format("(unsigned)BIT({})", first);
  return fmt::format("BIT({}) + 2u * ({})", first, spelling(first + 1, end));
}

void add_pins(CSource& source) {
  const TableNetwork& network = source.model.network();
  const IndexSpan& indices = network.parts().pins;
  const auto pins = tabulate(indices.size(), [&](auto i) { return indices[i]; });
  source.values.set("BIT_OF_BYTE", spelling(0, std::min(3U, network.fan_in())))
      .set("BYTE_OF_TABLE", spelling(3, network.fan_in()))
      .set("PIN_TYPE", c_type(pins))
      .set("PIN_ARRAY", c_array("PIN", pins));
  if (!network.slide().slides()) source.definitions += source.values.fill("pins.c");
}

void add_plain_tables(CSource& source) {
  const TableNetwork& network = source.model.network();
  const std::span<const std::uint8_t> entries = network.parts().entries;
  source.values
      .set("ENTRY_ARRAY",
           c_array("ENTRY", {std::vector<std::int64_t>(entries.begin(), entries.end())}))
      .set("TABLE_BYTES", TableNetwork::table_bytes(network.fan_in()));
  source.definitions += source.values.fill("tables.c");
  source.values.set("VOTE", source.values.fill("vote.c"));
}

}  // namespace

void add_tables_to_c(CSource& source) {
  const TableNetwork& network = source.model.network();
  source.values.flag("wide", network.is_wide())
      .set("TABLES", network.table_count())
      .set("FAN_IN", network.fan_in())
      .set("SCORE_TYPE", network.score_bits() <= 16 ? "uint16_t" : "uint32_t");
  if (!network.is_wide() || source.options.learner) add_pins(source);
  if (network.is_wide()) return add_wide_tables(source);
  source.values.set("CLASS_ARRAY", array_of("FIRST_TABLE", network.class_count() + 1,
                                            [&](auto c) { return network.first_table(c); }));
  (network.slide().slides() ? add_sliding_tables : add_plain_tables)(source);
}

}  // namespace polycirc::host
