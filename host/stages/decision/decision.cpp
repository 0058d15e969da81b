#include "../src/head.hpp"
#include "prices.inc"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

DecisionHead decision_of(const Model& model) {
  return head_of<DecisionHead>(model).value_or(DecisionHead{});
}

class Decision : public Head {
 public:
  using Head::Head;

  void describe(Description& description) const override {
    const Model& model = *origin.model;
    const auto [least_score, least_lead] = decision_of(model);
    const std::string word = declined_word(model);
    description.answer_keys.insert(description.answer_keys.end(),
                                   {{"least_score", least_score}, {"least_lead", least_lead}});
    std::string& text = description.answer;
    if (least_score > 0)
      text = fmt::format("A row is {} unless a class scores {}.", word, least_score);
    if (least_lead != 1)
      text += fmt::format("{}{} needs a lead of {}.", text.empty() ? "" : " ",
                          in_quotes(model.class_name(1)), least_lead);
    description.values.flag("declines", least_score > 0)
        .flag("thresholded", least_lead != 1)
        .flag("class_unknown", word != "unknown")
        .set("DECLINED", word)
        .set("LEAST_SCORE", least_score)
        .set("LEAST_LEAD", least_lead)
        .set("START_0", std::max(least_lead, 0))
        .set("START_1", std::max(-least_lead, 0));
  }

  void write_c(CSource& source) const override {
    source.values.add("AMENDING", source.scope().fill("decision.c"));
  }

  void bill_c(const Footprint& n, const CodeForm& form, Bill& bill) const override {
    Head::bill_c(n, form, bill);
    if (n.learns()) bill.add(piece::decided_lessons, 1, 0);
    if (n.has_class_rule) bill.add(piece::limit_lessons, 1, 0);
  }

  void bill_verilog(const Footprint& n, const LogicForm& form, Bill& bill) const override {
    Head::bill_verilog(n, form, bill);
    if (n.has_class_rule) bill.add(piece::moving_limit);
  }

  void write_engine(EngineSource& source) const override {
    using engine::Register;
    engine::Program& p = source.p;
    const DecisionHead head = origin.model != nullptr ? decision_of(*origin.model) : DecisionHead{};
    Register best(p);
    source.find_winner(best);
    if (source.n.classes == 2) {
      Register lead(p, engine::word(source.scores, 4));
      lead -= Register(p, engine::word(source.scores));
      source.answer = less(head.least_lead - 1, lead);
    }
    p.when(best < head.least_score, [&] { source.answer = source.n.classes; });
  }

  void write_verilog(hw::Generation& g) const override {
    g.add_library_module("_decision");
    Head::write_verilog(g);
  }
};

}  // namespace

bool declines(const Model& model) {
  return decision_of(model).least_score > 0;
}

StoredModel with_limit(const Model& model, const ClassRule& rule) {
  const DecisionHead decision{rule.state.least_score(), decision_of(model).least_lead};
  const ModelSection head{DecisionHead::tag, head_bytes(decision)};
  LearningState state = model.learning_state().value();
  state.rule = &rule;
  return {model, {.learning_state = state, .added = {&head, 1}}};
}

StoredModel with_lead(const Model& model, std::int32_t lead) {
  const DecisionHead decision{decision_of(model).least_score, lead};
  // One that changes nothing would still cost flash and logic.
  if (lead == 1 && decision.least_score == 0) return with_section(model, {DecisionHead::tag, {}});
  return with_head(model, decision);
}

POLYCIRC_HOST_STAGE(decision, Decision)

}  // namespace polycirc::host
