#include "prices.inc"
#include "ranges.hpp"

namespace polycirc::host {

void RangesStage::write_c(CSource& source) const {
  const Ranges all = ranges();
  const auto column = [&](std::string_view name, auto field) {
    return array_of(fmt::format("WATCH_{}", name), all.watches.size(),
                    [&](auto i) { return field(all.watches[i], all.extremes[i]); });
  };
  const std::vector<Code> codes = watched_codes(source.model);
  const text::Templates own =
      source.scope()
          .flag("missing", std::ranges::any_of(all.watches, &Watch::may_be_missing))
          .set("RANGE_ARRAYS",
               column("AT", [](Watch watch, Extremes) { return watch.position; }) +
                   column("SIZE", [](Watch watch, Extremes) { return size_bytes(watch.type); }) +
                   column("SIGN",
                          [](Watch watch, Extremes) { return is_signed(watch.type) ? 0x80 : 0; }) +
                   column("TOP", [](Watch watch, Extremes) { return watch.top(); }) +
                   column("LOW",
                          [](Watch watch, Extremes normal) { return watch.range(normal).least; }) +
                   column("HIGH",
                          [](Watch watch, Extremes normal) { return watch.range(normal).most; }))
          .set("RULE_ARRAYS",
               column("TOLERANCE", [](Watch watch, Extremes) { return watch.tolerance; }) +
                   column("SORT", [](Watch watch, Extremes) { return watch.sort; }))
          .set("CAUSE_ARRAYS",
               column("LEAST", [](Watch, Extremes normal) { return normal.least; }) +
                   column("MOST", [](Watch, Extremes normal) { return normal.most; }) +
                   array_of("WATCH_SOURCE", codes.size(),
                            [&](auto i) { return codes[i].features.at(0); }))
          .set("EDGE", Watch::edge)
          .set("RULE_BYTES", source.model.learnt_parts()[0].size())
          .set("TO_CODES", source.values.fill("to_codes.c") + source.before_encoder);
  const std::string verdict =
      fmt::format("answer = {}_{};\n", text::upper_case(source.name),
                  source.model.task() == Task::anomaly ? "ANOMALY" : "UNKNOWN");
  source.values.add("STAGES", own.fill("ranges.c"));
  source.values.add("CHECKING", "  if (is_out_of_range(row)) " + verdict);
  source.values.add("CAUSES", own.fill("cause.c"));
  if (!source.footprint.learns()) return;
  source.values.add("RULE", '\n' + own.fill("learner.c"));
  source.values.add("CHECKING_LEARNT", "  if (is_out_of_learnt_range(state, row)) " + verdict);
  source.values.add("WIDENING", "  widen_ranges(state, row);\n");
}

void RangesStage::bill_c(const Footprint& n, const CodeForm& /*form*/, Bill& bill) const {
  bill.add(piece::range_check);
  bill.add(piece::watch, 0, n.watches);
  bill.add(piece::watched_byte, 0, n.watched_bytes);
  const std::uint64_t code_bytes = n.widest_watch;
  // Measures are all of one size, and none is ever missing.
  const std::uint64_t shape_bytes = n.before.framing ? 1 : 2 + code_bytes;
  if (!n.before.framing) bill.add(piece::mixed_watch, 1, n.watches);
  bill.constant_bytes += n.watches * (index_bytes(n.row_bytes) + shape_bytes + 2 * code_bytes);
  bill.avr_ram.answer_stack += 24;
  bill.avr_ram.lesson_stack += 72;
  if (!n.learns()) return;
  bill.add(piece::range_lessons, 1, 0);
  bill.constant_bytes += n.watches * (sizeof(Extremes) + code_bytes + 1);
  bill.ram.lasting += n.watches * sizeof(Extremes);
}

}  // namespace polycirc::host
