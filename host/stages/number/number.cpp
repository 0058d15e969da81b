#include <cmath>

#include "../src/head.hpp"
#include "polycirc/image/real_values.hpp"
#include "prices.inc"
#include "support/error.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

class NumberStage : public Head {
 public:
  using Head::Head;

  void describe(Description& description) const override {
    const Model& model = *origin.model;
    const NumberScale scale = scale_of(model).value();
    description.answer_keys = {{"value_offset", scale.offset}, {"value_exponent", scale.exponent}};
    description.answer = fmt::format(
        "It gives {} from {:.6g} to {:.6g}, in steps of {:.3g}.", in_quotes(model.label_name()),
        scale.value_of(0), scale.value_of(model.highest_score()), std::ldexp(1, -scale.exponent));
    description.values.set("LABEL", text::markdown_text(model.label_name()))
        .set("VALUE_OFFSET", scale.offset)
        .set("VALUE_EXPONENT", scale.exponent)
        .set("SLOWNESS", head_of<NumberHead>(model).value().slowness)
        .set("TABLE_MASK", std::bit_ceil(model.network().table_count()) - 1);
  }

  void write_engine(EngineSource& source) const override {
    source.answer = engine::word(source.scores);
  }

  void write_c(CSource& source) const override {
    const auto [offset, exponent] = scale_of(source.model).value();
    if (std::abs(exponent) > 100)
      throw InputError("this model's numbers are beyond the range of a float. Change their unit.");
    const auto literal = [](double value) { return fmt::format("{:.8e}f", value); };
    const text::Templates own = source.scope()
                                    .set("OFFSET_FLOAT", literal(static_cast<double>(offset)))
                                    .set("STEP_FLOAT", literal(std::ldexp(1, -exponent)))
                                    .set("STEPS_FLOAT", literal(std::ldexp(1, exponent)));
    source.values.add("AMENDING", "  answer = scores[0];\n");
    source.values.add("MEANINGS", own.fill("value.c"));
    source.values.add("RULE", own.fill("number_rule.c"));
  }

  void bill_c(const Footprint& n, const CodeForm& form, Bill& bill) const override {
    Head::bill_c(n, form, bill);
    if (n.learns()) bill.add(piece::number_lessons, 1, 0);
  }

  void bill_verilog(const Footprint& n, const LogicForm& form, Bill& bill) const override {
    Head::bill_verilog(n, form, bill);
    if (n.learns()) bill.add(piece::number_rule);
  }
};

}  // namespace

std::optional<NumberScale> scale_of(const Model& model) {
  const std::optional<NumberHead> head = head_of<NumberHead>(model);
  return head ? std::optional(NumberScale{head->offset, head->exponent}) : std::nullopt;
}

double NumberScale::value_of(std::uint32_t score) const {
  return std::ldexp(static_cast<double>(offset + score), -exponent);
}

std::uint32_t NumberScale::target_for(double value) const {
  return static_cast<std::uint32_t>(
      code_of({FeatureType::u16, static_cast<std::int16_t>(exponent), offset}, value));
}

POLYCIRC_HOST_STAGE(number, NumberStage)

}  // namespace polycirc::host
