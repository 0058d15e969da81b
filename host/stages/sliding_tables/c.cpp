// The C of sliding tables. core's sliding.hpp has the same scheme.

#include "prices.inc"
#include "sliding_tables.hpp"
#include "support/text.hpp"

namespace polycirc::host {

void SlidingTables::describe(Description& description) const {
  Tables::describe(description);
  const TableNetwork& network = origin.model->network();
  const Slide& slide = network.slide();
  description.lines.push_back(
      {"sliding", fmt::format("to {}x{} positions, over {} of {}x{}", slide.columns, slide.rows,
                              counted(network.input_bits() / slide.plane_bits(), "plane"),
                              slide.width, slide.height)});
  description.values.set("SLIDE_COLUMNS", unsigned{slide.columns})
      .set("SLIDE_ROWS", unsigned{slide.rows});
}

void SlidingTables::write_c(CSource& source) const {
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
  text::Templates own = with_pins(source);
  own.set("ENTRY_ARRAY", c_array("ENTRY", entries, /*in_hex=*/true))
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
  source.values.add("STAGES", own.fill("sliding_tables.c"));
  source.values.add("TEACHING", own.fill("sliding_learner.c"));
  source.values.set("VOTE", own.fill("sliding_vote.c"))
      .set("EACH_TABLE", fmt::format("votes for its class if that entry is 1.\n * It does so at {} "
                                     "by {} positions, sliding right and down.",
                                     network.slide().columns, network.slide().rows));
}

void SlidingTables::bill_c(const Footprint& n, const CodeForm& form, Bill& bill) const {
  Tables::bill_c(n, form, bill);
  constexpr std::array four_columns = {&piece::columns_of_2, &piece::columns_of_3,
                                       &piece::columns_of_4, &piece::columns_of_5,
                                       &piece::columns_of_6};
  bill.add(piece::sliding_call);
  bill_owners(n, bill);
  const std::uint64_t words = n.tables() * ((n.slide.columns + 3U) / 4);
  bill.add(piece::sliding_table, 0, n.tables());
  bill.add(*four_columns.at(n.fan_in - limits::min_fan_in), 1, words);
  if (n.slide.columns > 4) bill.add(piece::column_loop, 1, words);
  if (index_bytes(n.bits()) > 1) bill.add(piece::far_sliding_pin, n.fan_in, words * n.fan_in);
  bill.constant_bytes += n.pins() * index_bytes(n.bits());
  if (n.learns()) bill.add(piece::sliding_lessons, 1, 0);
}

POLYCIRC_HOST_STAGE(sliding_tables, SlidingTables)

}  // namespace polycirc::host
