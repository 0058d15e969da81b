#include <fmt/ranges.h>

#include "../src/head.hpp"
#include "prices.inc"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

constexpr std::string_view normal_tag = "norm";

class Alarm : public Head {
 public:
  using Head::Head;

  void describe(Description& description) const override {
    const AlarmHead alarm = head_of<AlarmHead>(*origin.model).value();
    const std::uint32_t threshold = alarm.state.threshold();
    const std::uint32_t highest = origin.model->highest_score();
    const std::span state = head_bytes(alarm.state);
    description.answer_keys.emplace_back("threshold", threshold);
    description.answer = threshold >= highest
                             ? "It raises no alarm until it has learnt more of what is normal."
                             : fmt::format("A row is an anomaly if it scores more than {}, of {}.",
                                           with_commas(threshold), with_commas(highest));
    description.values.flag("is_silent", threshold >= highest)
        .set("THRESHOLD", threshold)
        .set("LEVEL_BITS", AlarmHead::fraction_bits)
        .set("BLOCK_ROWS", alarm.block_rows)
        .set("SETTLED_LESSONS", AlarmHead::settling_blocks * alarm.block_rows)
        .set("FORGETTING_BITS", alarm.forgetting_bits)
        .set("ROUNDING", alarm.rounding)
        .set("FIRST_STATE", fmt::format("{:02x}", fmt::join(state.rbegin(), state.rend(), "")));
  }

  void write_engine(EngineSource& source) const override {
    const AlarmHead head =
        origin.model != nullptr ? *head_of<AlarmHead>(*origin.model) : AlarmHead{};
    source.answer = engine::word(source.scores);
    source.answer = less(head.state.threshold(), source.answer);
  }

  void write_c(CSource& source) const override {
    source.values.add("AMENDING", source.scope().fill("alarm.c"));
    if (!source.footprint.learns()) return;
    const CounterFormat format(source.footprint.counter_bits);
    std::array<std::uint8_t, 2> blank = {};
    for (std::size_t i = 0; i < blank.size(); ++i) format.write(blank, i, format.highest());
    source.values.add("RULE", source.scope()
                                  .set("BLANK_BYTE", blank[0])
                                  .set("BLANK_LEVEL", AlarmHead::State{}.level)
                                  .fill("alarm_rule.c"));
  }

  void bill_c(const Footprint& n, const CodeForm& form, Bill& bill) const override {
    Head::bill_c(n, form, bill);
    if (!n.learns()) return;
    bill.add(piece::alarm_lessons, 1, 0);
    bill.constant_bytes += sizeof(AlarmHead::State);
    bill.ram.lasting += sizeof(AlarmHead::State);
  }

  void bill_verilog(const Footprint& n, const LogicForm& form, Bill& bill) const override {
    Head::bill_verilog(n, form, bill);
    if (n.learns()) bill.add(piece::alarm_rule);
  }
};

}  // namespace

std::uint32_t alarm_threshold(const Model& model) {
  return head_of<AlarmHead>(model).value().state.threshold();
}

StoredModel with_alarm_threshold(const Model& model, std::uint32_t threshold) {
  AlarmHead alarm = head_of<AlarmHead>(model).value();
  alarm.state.level = threshold << AlarmHead::fraction_bits;
  return with_head(model, alarm);
}

std::vector<std::string> normal_labels(const Model& model) {
  return text::listed_names(model, normal_tag, {}, '\n');
}

StoredModel with_normal_labels(const Model& model, std::vector<std::string> labels) {
  return with_names(model, normal_tag, std::move(labels), '\n');
}

POLYCIRC_HOST_STAGE(alarm, Alarm)

}  // namespace polycirc::host
