#include "train/costs.hpp"

#include <algorithm>

#include "polycirc/link/protocol.hpp"
#include "stages/engine.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace polycirc::host {

TrainOptions aimed_at_engine(TrainOptions options, double values_per_second) {
  const LogicBudget* const fpga = options.fpga();
  if (fpga == nullptr || !fpga->engine || options.luts || options.tables || options.fit_learner) {
    if (options.clocks)
      throw InputError(
          "--clocks is for the engine. Give --fit an FPGA board that has one, with no --luts, "
          "--tables or --learner.");
    return options;
  }
  // Power follows the clocks in which it works, and layers gain little from more than these. A fast
  // stream needs some for each value, whatever the model.
  EngineBudget room = *fpga->engine;
  room.clocks_per_second = room.clock_hz / 2;
  room.clocks_for_layers = static_cast<std::uint64_t>(std::max(2e6, 80 * values_per_second));
  if (options.clocks) room.clocks_per_second = room.clocks_for_layers = options.clocks;
  options.budget->room = room;
  return options;
}

Footprint as_asked(Footprint footprint, const TrainOptions& options) {
  if (options.task == Task::detect) return footprint;
  footprint.heads.clear();
  if (options.unknown_rate) footprint.heads.push_back(stage_named("decision"));
  if (options.task != Task::classify)
    footprint.heads.push_back(stage_named(options.task == Task::regress ? "number" : "alarm"));
  if (footprint.watches > 0) footprint.heads.push_back(stage_named("ranges"));
  footprint.has_class_rule = options.fit_learner && options.task == Task::classify;
  footprint.gives_probabilities = options.probabilities;
  footprint.is_balanced = options.fit_learner && options.balanced.value_or(false);
  if (options.fit_learner)
    footprint.counter_bits = plan_counter_bits(footprint.weight_bits, options);
  return footprint;
}

std::string_view obstacle_to(const NetworkShape& network, std::size_t classes,
                             const TrainOptions& options) {
  if (!options.is_for_logic()) return {};
  const Footprint pixel(1, static_cast<std::uint32_t>(classes), std::array{EncodedBit{}});
  return as_asked(pixel.with(network), options).obstacle(Language::verilog);
}

Bounds bounds_of(Footprint footprint, const TrainOptions& options) {
  footprint = as_asked(std::move(footprint), options);
  Bounds bounds;
  if (options.code_limits.any()) bounds.code = plan_code(footprint, options.code_limits).cost;
  if (options.luts) {
    const LogicForm form = usual_form(footprint, options.fabric(), /*on_board=*/false);
    bounds.luts = bill_for_logic(footprint, form).on(form.fabric).luts;
  }
  return bounds;
}

std::vector<Cost> costs_in_limits(const Footprint& footprint, const TrainOptions& options) {
  const Bounds bounds = bounds_of(footprint, options);
  std::vector<Cost> costs = options.code_limits.judge(bounds.code.value_or(CodeCost{}));
  if (options.luts) costs.push_back({"--luts", bounds.luts.value(), *options.luts});
  return costs;
}

double strain_of(const Footprint& footprint, const TrainOptions& options) {
  return std::max(strain(costs_in_limits(footprint, options)),
                  options.budget ? strain(costs_on_board(footprint, *options.budget)) : 0);
}

std::uint32_t fit_tables_per_class(Footprint footprint, const TrainOptions& options) {
  footprint = as_asked(std::move(footprint), options);
  std::uint32_t& tables = footprint.tables_per_class;
  // Scores have to fit the serial protocol.
  tables = std::min(
      tables, link::max_score / footprint.layout().highest_weight() / footprint.slide.positions());
  for (; tables > 0; --tables) {
    if (footprint.weights() <= limits::weights &&
        strain(costs_in_limits(footprint, options)) <= 1 &&
        (!options.budget || strain(costs_on_board(footprint, *options.budget)) <= 1))
      break;
  }
  return tables;
}

void refuse_board(const Budget& board, const Footprint& footprint) {
  const auto refusal = [&](std::string_view inputs, std::string_view remedy) {
    return InputError(
        "{} has no room for even one table for each of {}, with {} of {}. {}, or choose a larger "
        "board.",
        board.name, counted(footprint.classes, "class"), inputs,
        counted(footprint.input_bytes(), "byte"), remedy);
  };
  if (std::holds_alternative<EngineBudget>(board.room)) {
    for (const Cost& cost : costs_on_board(footprint, board)) {
      if (cost.fits()) continue;
      throw InputError(
          "the least model of this data needs {} {}, and the engine on {} is given {}. {}.",
          with_commas(cost.needed), cost.resource, board.name, with_commas(cost.available),
          footprint.before.lines ? "Give a smaller --shape or smaller layers, or more --clocks"
          : cost.resource == EngineProgram::clocks_resource
              ? "Raise --clocks, or give a longer --hop or a lower --rate"
              : "Give a shorter --window or smaller layers, or choose a larger board");
    }
  }
  if (!footprint.before.stages.empty() && footprint.before.stages[0]->origin.stage.may_rest)
    throw InputError("{} has no room for such a detector. Choose a larger board.", board.name);
  if (footprint.before.framing && footprint.before.framing->is_windowed())
    throw refusal("windows", "Give a shorter --window");
  if (footprint.before.framing) throw refusal("recordings", "Cut them into windows with --window");
  if (footprint.slide.slides() || footprint.before.lines)
    throw refusal("pictures", "Make them smaller");
  throw refusal("rows", "Drop columns with --ignore");
}

}  // namespace polycirc::host
