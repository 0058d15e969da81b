#include <fmt/ranges.h>

#include "prices.inc"
#include "stages/answers.hpp"
#include "stages/c_source.hpp"
#include "stages/engine_source.hpp"
#include "stages/verilog_source.hpp"
#include "support/error.hpp"
#include "text/description.hpp"

namespace polycirc::host {
namespace {

class Probabilities : public HostStage {
 public:
  using HostStage::HostStage;

  void write_engine(EngineSource& source) const override {
    using engine::Register;
    using engine::word;
    engine::Program& p = source.p;
    const std::uint32_t classes = source.n.classes;
    const ProbabilityHead head =
        origin.model != nullptr
            ? *head_of<ProbabilityHead>(*origin.model, ProbabilityHead::stage_tag)
            : ProbabilityHead{};
    const engine::Address octave = p.constants(list_of(16, power_of_half));
    const auto shares = static_cast<engine::Address>(4 * classes);

    const Register answer(p, source.answer);
    Register best(p);
    source.find_winner(best);
    Register total(p, 0);
    Register at(p, source.scores);
    p.walk(at, 4, classes, [&] {
      Register behind(p, word(at));
      behind = best - behind;
      Register weight(p, 0);
      p.when(behind < head.reach(), [&] {
        behind *= head.sharpness;
        behind += ProbabilityHead::certain - 1;
        behind >>= ProbabilityHead::fraction_bits;
        weight = behind & 15;
        weight *= 4;
        weight = word(weight, octave);
        behind >>= 4;
        weight >>= behind;
      });
      total += weight;
      p.store(word(at, shares), weight);
    });
    Register left(p, ProbabilityHead::certain);
    p.walk(at, 4, classes, [&] {
      Register share(p, word(at));
      share *= ProbabilityHead::certain - classes;
      divide(share, total);
      share += 1;
      left -= share;
      p.store(word(at), share);
    });
    at = source.answer * 4;
    left += Register(p, word(at, source.scores + shares));
    p.store(word(at, source.scores + shares), left);
    source.answer = answer;
  }

  void write_c(CSource& source) const override {
    const std::optional<Calibration> head = calibration_of(source.model);
    if (!head) return;
    source.values.flag("probabilities")
        .add("MEANINGS", source.scope()
                             .set("SHARPNESS", head->sharpness)
                             .set("REACH", head->reach())
                             .set("OCTAVE_ARRAY", array_of("OCTAVE", 16, power_of_half))
                             .fill("probabilities.c"));
  }

  void bill_c(const Footprint& n, const CodeForm& /*form*/, Bill& bill) const override {
    bill.add(piece::probabilities);
    bill.add(piece::probability, 0, n.classes);
  }

  void write_verilog(hw::Generation& g) const override {
    const Model& model = g.model;
    const ProbabilityHead head =
        head_of<ProbabilityHead>(model, ProbabilityHead::stage_tag).value();
    std::vector<std::string> octave;
    for (std::uint32_t step = 16; step-- > 0;)
      octave.push_back(fmt::format("32'd{}", power_of_half(step)));
    g.values.flag("probabilities")
        .set("RESULT_BITS", g.design.field_bits * (model.result_count() + 1))
        .set("SHARPNESS", head.sharpness)
        .set("REACH", head.reach())
        .set("OCTAVE",
             fmt::format("        {},\n        {}", fmt::join(std::span(octave).first(8), ", "),
                         fmt::join(std::span(octave).last(8), ", ")));
    g.add_library_module("_probabilities");
    g.count_apart("probabilities", "_probabilities");
    for (hw::TopLevel* const top : {&g.row_top, &g.byte_top}) {
      const text::Templates values = g.giving_results(*top, "rated");
      top->body += values.fill("probabilities_instance.v");
    }

    // For each class two products, a quotient of 16 bits, and eight steps between them.
    const unsigned factor_bits = std::max(17U, g.network.score_bits() + 1);
    const unsigned clocks = model.class_count() * (2 * factor_bits + 16 + 8) + 1;
    hw::Design& design = g.design;
    design.latency_clocks += clocks;
    design.clocks_per_row = clocks + design.clocks_per_row;
  }

  void bill_verilog(const Footprint& n, const LogicForm& /*form*/, Bill& bill) const override {
    bill.add(piece::softmax);
    bill.add(piece::softmax_class, n.classes);
  }

  /// The room that is allowed for the rest of core covers it.
  void bill_firmware(const Footprint& /*n*/, Bill& /*bill*/) const override {}
};

}  // namespace

std::optional<Calibration> calibration_of(const Model& model) {
  return head_of<ProbabilityHead>(model);
}

Calibration require_probabilities(const Model& model) {
  if (const auto head = calibration_of(model)) return *head;
  if (model.task() != Task::classify) {
    throw InputError("only a classifier has probabilities, and this model's task is {}.",
                     text::task_name(model.task()));
  }
  throw InputError(
      "this model has no probabilities, since an earlier release made it. Train it again.");
}

StoredModel giving_probabilities(const Model& model) {
  const ProbabilityHead head = require_probabilities(model);
  return with_section(model, {ProbabilityHead::stage_tag, head_bytes(head)});
}

double probability_at(const Calibration& calibration, std::int64_t lead) {
  const std::array scores = {static_cast<std::uint32_t>(std::max<std::int64_t>(-lead, 0)),
                             static_cast<std::uint32_t>(std::max<std::int64_t>(lead, 0))};
  std::array<std::uint32_t, 2> shares = {};
  calibration.probabilities(scores, shares);
  return static_cast<double>(shares[1]) / ProbabilityHead::certain;
}

POLYCIRC_HOST_STAGE(probabilities, Probabilities)

}  // namespace polycirc::host
