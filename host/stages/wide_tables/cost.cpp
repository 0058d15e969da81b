#include "../tables/prices.inc"
#include "prices.inc"
#include "wide_tables.hpp"

namespace polycirc::host {
namespace {

/// Returns how many codes there may be.
std::uint64_t add_gathering(const Footprint& n, bool straight, Bill& bill) {
  std::uint64_t all = 0;
  for (const Footprint::Kind& kind : n.kinds) {
    const std::uint64_t codes = std::min(kind.codes, n.pins() - all);
    const bool equal = kind.comparison == Comparison::equal;
    const unsigned size = size_bytes(kind.type);
    const std::uint64_t written = straight ? codes : 1;
    all += codes;
    bill.add(straight ? piece::straight_code : piece::looped_code, written, codes);
    bill.add(straight ? piece::straight_byte : piece::looped_byte, written * size, codes * size);
    if (straight && n.row_bytes > 32) bill.add(piece::far_straight_byte, codes * size);
    // A narrower kind may be an equality, and take the place of a wider one.
    if (equal)
      bill.add(straight ? piece::straight_equality : piece::looped_equality,
               straight ? std::min(kind.codes, n.pins()) : 1, std::min(kind.codes, n.pins()));
    if (!straight)
      bill.constant_bytes +=
          codes * index_bytes(n.row_bytes) + (equal ? std::min(kind.codes, n.pins()) * size : 0);
  }
  return all;
}

}  // namespace

bool reads_row_directly(const Footprint& footprint) {
  return footprint.kinds.size() == 1 && footprint.kinds[0].type == FeatureType::u8 &&
         footprint.kinds[0].comparison == Comparison::greater;
}

std::vector<CodePlan> forms_of_code(const Footprint& footprint) {
  if (!footprint.is_wide()) return {{}};
  const WeightLayout layout = footprint.layout();
  // Compilers take minutes over more lines than this.
  constexpr std::uint64_t most_straight_pins = 2400;
  std::vector<CodePlan> forms;
  for (unsigned phases = std::min(2U, layout.lanes_of(0));
       phases <= std::min(4U, layout.lanes_of(0)); ++phases) {
    CodePlan plan{.phases = phases, .total_phases = phases};
    while (layout.capacity(plan.total_phases) < footprint.tables()) plan.total_phases += phases;
    plan.total_phases = std::min(plan.total_phases, layout.lanes_of(0));
    forms.push_back(plan);
    plan.straight = true;
    if (footprint.pins() + footprint.classes <= most_straight_pins) forms.push_back(plan);
  }
  return forms;
}

void WideTables::bill_c(const Footprint& n, const CodeForm& form, Bill& bill) const {
  Tables::bill_c(n, form, bill);
  const CodePlan& plan = form.plan;
  const WeightLayout layout = n.layout();
  const bool direct = reads_row_directly(n);
  const bool straight = plan.straight;
  const std::uint64_t words = layout.words();
  const std::uint64_t tables = n.tables();
  const std::uint64_t groups = (tables - 1) / layout.capacity(plan.phases) + 1;
  const std::uint64_t written_tables = straight ? tables : 1;
  const std::uint64_t written_groups = straight ? groups : 1;
  const std::uint64_t written_pins = written_tables * n.fan_in;
  const bool unrolled = words <= CodePlan::most_unrolled_words;
  const std::uint64_t written_words = unrolled ? words : 1;
  const std::uint64_t sums = words * plan.phases;
  const std::uint64_t totals = words * plan.total_phases;

  bill.add(straight ? piece::straight_call : piece::looped_call);
  const std::uint64_t codes = direct ? n.row_bytes : add_gathering(n, straight, bill);
  bill.add(straight ? piece::straight_pin : piece::looped_pin, written_pins, n.pins());
  const std::uint64_t reach = codes * n.feature_bytes();
  if (straight) {
    // Instructions hold only small offsets and constants.
    if (!direct) bill.add(piece::gathered_pin, n.pins());
    if (reach > 32) bill.add(piece::pin_past_32, n.pins());
    // A Cortex-M0 may keep the address of each far code on its stack, for the next pin to read it.
    if (direct) bill.add(piece::far_code, std::min(n.pins() / 2, beyond(reach, 32)), 0);
    if (!direct && reach > 128) bill.add(piece::far_gathered_pin, n.pins());
    if (reach > 256) bill.add(piece::pin_past_256, n.pins());
    if (reach > 2048) bill.add(piece::pin_past_2048, n.pins());
    if (n.feature_bytes() > 1)
      bill.add(n.feature_bytes() == 2 ? piece::threshold_16 : piece::threshold_32, n.pins());
  } else if (n.feature_bytes() > 1) {
    bill.add(piece::looped_long_code, written_pins, n.pins());
  }
  bill.add(straight ? piece::straight_table : piece::looped_table, written_tables, tables);
  if (!unrolled)
    bill.add(piece::word_loop, written_tables + 2 * written_groups, (tables + 2 * groups) * words);
  if (words > 1) bill.add(piece::further_word, written_tables, tables);
  // A word goes whole into its first sum, and masked into each of the others.
  bill.add(straight ? piece::straight_word : piece::looped_word, written_tables * written_words,
           tables * words);
  bill.add(!unrolled  ? piece::word_loop_sum
           : straight ? piece::straight_sum
                      : piece::looped_sum,
           written_tables * written_words * (plan.phases - 1), tables * (sums - words));
  if (plan.phases > 3) bill.add(piece::fourth_sum, written_tables * written_words, tables * words);
  // Only a few sums stay in registers.
  constexpr std::array<std::uint64_t, 3> registers = {4, 2, 8};
  const std::uint64_t most_held = registers.at(static_cast<std::size_t>(form.processor));
  const std::uint64_t held = unrolled ? std::min(sums, most_held) : 0;
  bill.add(piece::stored_sum, written_tables * (written_words * plan.phases - held),
           tables * (sums - held));
  if (!straight && index_bytes(codes) > 1) bill.add(piece::far_looped_pin, written_pins, n.pins());
  if (!straight) bill.add(piece::looped_group, 1, groups);
  bill.add(piece::emptied_sum, written_groups * written_words * plan.phases, groups * sums);
  bill.add(straight ? piece::straight_total : piece::looped_total,
           written_groups * written_words * plan.total_phases, groups * totals);
  if (straight && unrolled)
    bill.add(piece::stored_total, groups * beyond(totals + sums, 2 * most_held));
  bill.add(piece::cleared_total, straight ? totals : written_words * plan.total_phases, totals);
  if (straight && !unrolled) bill.add(piece::straight_class_in_memory, n.classes);
  bill.add(straight ? piece::straight_class : piece::looped_class, straight ? n.classes : 1,
           n.classes);
  if (!n.heads.empty() || n.gives_probabilities)
    bill.add(piece::stored_score, straight ? n.classes : 1, n.classes);
  if (!straight && words > 1) bill.add(piece::class_word, 1, n.classes);

  bill.constant_bytes += n.entry_bytes();
  if (!straight) {
    const std::uint64_t alignment =
        std::max({std::min(layout.entry_bytes(), 4U), index_bytes(codes), n.feature_bytes()});
    const auto aligned = [](std::uint64_t bytes, std::uint64_t to) {
      return (bytes + to - 1) / to * to;
    };
    const std::uint64_t fan_in = n.fan_in;
    const std::uint64_t pin_bytes =
        aligned(fan_in * index_bytes(codes), n.feature_bytes()) + fan_in * n.feature_bytes();
    bill.constant_bytes += tables * aligned(pin_bytes, alignment) +
                           std::uint64_t{n.classes} * (2 + index_bytes(words));
  }
  bill.ram.answer_stack += 4 * (totals + sums) + (direct ? 0 : reach);
  // Over lines, avr-gcc puts additions off, and spills up to two bytes of each word meanwhile.
  bill.avr_ram.answer_stack += 64 + (straight ? 2 * tables * words : 0) + 4 * (totals + sums);
  for (const Footprint::Kind& kind : n.kinds)
    bill.avr_ram.answer_stack += direct ? 0 : kind.codes * n.feature_bytes();
  if (n.learns()) bill.add(piece::wide_lessons, 1, 0);
}

}  // namespace polycirc::host
