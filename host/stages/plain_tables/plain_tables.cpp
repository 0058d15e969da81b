#include "../tables/tables.hpp"
#include "prices.inc"

namespace polycirc::host {
namespace {

class PlainTables : public Tables {
 public:
  using Tables::Tables;

  void write_c(CSource& source) const override {
    const TableNetwork& network = source.model.network();
    const std::span<const std::uint8_t> entries = network.parts().entries;
    add_pins(source);
    const text::Templates own =
        with_pins(source)
            .set("ENTRY_ARRAY",
                 c_array("ENTRY", {std::vector<std::int64_t>(entries.begin(), entries.end())}))
            .set("TABLE_BYTES", TableNetwork::table_bytes(network.fan_in()));
    source.values.set("EACH_TABLE", "votes for its class if that entry is 1.")
        .set("VOTE", own.fill("vote.c"));
    source.values.add("STAGES", own.fill("tables.c"));
    source.values.add("TEACHING", own.fill("plain_learner.c"));
  }

  void bill_c(const Footprint& n, const CodeForm& form, Bill& bill) const override {
    Tables::bill_c(n, form, bill);
    bill.add(piece::plain_call);
    bill_owners(n, bill);
    constexpr std::array tables = {&piece::table_of_2, &piece::table_of_3, &piece::table_of_4,
                                   &piece::table_of_5, &piece::table_of_6};
    bill.add(*tables.at(n.fan_in - limits::min_fan_in), 1, n.tables());
    if (index_bytes(n.bits()) > 1) bill.add(piece::far_plain_pin, n.fan_in, n.pins());
    if (n.learns()) bill.add(piece::plain_lessons, 1, 0);
  }
};

}  // namespace

POLYCIRC_HOST_STAGE(plain_tables, PlainTables)

}  // namespace polycirc::host
