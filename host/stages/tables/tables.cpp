#include "tables.hpp"

#include "polycirc/arena.hpp"
#include "prices.inc"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

/// The number that pins `first` to `end` spell, by Horner's rule.
std::string spelling(unsigned first, unsigned end) {
  if (first >= end) return "0u";
  if (first + 1 == end) return fmt::format("(unsigned)BIT({})", first);
  return fmt::format("BIT({}) + 2u * ({})", first, spelling(first + 1, end));
}

}  // namespace

void Tables::describe(Description& description) const {
  const TableNetwork& network = origin.model->network();
  description.keys.insert(description.keys.begin(),
                          {{"tables", network.table_count()},
                           {"fan_in", network.fan_in()},
                           {"wide", network.is_wide()},
                           {"slide", network.slide().side()},
                           {"weight_bits", network.layout().weight_bits}});
  const std::string weights =
      fmt::format(" and a {}-bit weight for every class", network.parts().weight_bits);
  description.lines.push_back(
      {"tables", fmt::format("{} of {} inputs{}, which read {}", with_commas(network.table_count()),
                             network.fan_in(), network.is_wide() ? weights : "",
                             counted(network.input_bits(), "encoded bit"))});
  description.values.set("TABLES", network.table_count())
      .set("FAN_IN", network.fan_in())
      .set("TABLE_NOUN", network.is_wide() ? "wide table" : "table");
}

text::Templates Tables::with_pins(const CSource& source) {
  const TableNetwork& network = source.model.network();
  const IndexSpan& indices = network.parts().pins;
  const auto pins = tabulate(indices.size(), [&](auto i) { return indices[i]; });
  return source.scope()
      .set("BIT_OF_BYTE", spelling(0, std::min(3U, network.fan_in())))
      .set("BYTE_OF_TABLE", spelling(3, network.fan_in()))
      .set("PIN_TYPE", c_type(pins))
      .set("PIN_ARRAY", c_array("PIN", pins))
      .set("CLASS_ARRAY", array_of("FIRST_TABLE", network.class_count() + 1,
                                   [&](auto c) { return network.first_table(c); }));
}

void Tables::add_pins(CSource& source) {
  const text::Templates own = with_pins(source);
  source.values.add("STAGES", own.fill("../tables/pins.c"));
  source.values.add("ENTRY_OF", own.fill("../tables/entry_of.c"));
}

void Tables::bill_owners(const Footprint& n, Bill& bill) {
  bill.add(piece::plain_class, 0, n.classes);
  if (n.classes > 2) bill.add(piece::class_loop);
  if (!n.heads.empty() || n.gives_probabilities) bill.add(piece::stored_score, 1, n.classes);
  bill.constant_bytes +=
      n.entry_bytes() + std::uint64_t{n.classes + 1} * index_bytes(n.tables() + 1);
  bill.avr_ram.answer_stack += 32;
}

/// This is the learner's share. No instructions are promised for it.
void Tables::bill_c(const Footprint& n, const CodeForm& /*form*/, Bill& bill) const {
  bill.avr_ram.lesson_stack += 48 + sizeof(std::uint16_t) * n.classes;
  if (!n.learns()) return;
  if (n.classes > 1) bill.add(piece::class_lessons, 1, 0);
  bill.add(piece::lesson_pin, n.fan_in, 0);
  if (n.counter_bytes() < n.weights()) bill.add(piece::nibble_lessons, 1, 0);
  if (n.has_class_rule) {
    bill.add(piece::wary_lessons, 1, 0);
    bill.constant_bytes += sizeof(ClassRule::State);
    bill.ram.lasting += sizeof(ClassRule::State);
    bill.avr_ram.lesson_stack += 16;
  }
  if (n.is_balanced) bill.add(piece::balanced_lessons, 1, 0);
  // The counters that it starts from, and a head start for each class.
  bill.constant_bytes +=
      n.counter_bytes() + (n.is_balanced ? n.classes * index_bytes(n.highest_score()) : 0);
  bill.ram.lasting += n.counter_bytes();
  bill.ram.lesson_stack += n.bits() + n.classes * n.score_bytes();
}

void Tables::write_verilog(hw::Generation& g) const {
  (g.options.learner ? hw::add_learning_network : hw::add_fixed_network)(g);
  add_instances(g);
}

void Tables::add_instances(hw::Generation& g) {
  for (hw::TopLevel* const top : {&g.row_top, &g.byte_top}) {
    const text::Templates values = g.giving_results(*top, "votes");
    top->body += values.fill("../tables/network_instance.v");
  }
}

void Tables::bill_verilog(const Footprint& n, const LogicForm& form, Bill& bill) const {
  n.learns() ? hw::bill_learning_network(n, form.lanes, bill) : hw::bill_fixed_network(n, bill);
}

void Tables::bill_firmware(const Footprint& n, Bill& bill) const {
  bill.constant_bytes += n.pins() * index_bytes(n.bits()) + n.entry_bytes() + n.counter_bytes() +
                         std::uint64_t{4} * n.classes;
  bill.ram.lasting += Arena::bytes_for<std::uint32_t>(n.classes) + n.bits() +
                      (n.learns() ? n.counter_bytes() + n.entry_bytes() + 16 : 0);
}

}  // namespace polycirc::host
