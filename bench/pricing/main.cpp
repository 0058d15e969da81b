// Gives bench/fit_prices.py the bill of one export, its bounds and, if asked, what it truly takes.
//
// Usage: polycirc_pricing MODEL BOARD [measure] [learner] [probabilities] [top] [deepest]
//
// `top` is the board's top level in place of the core, and
// `deepest` is a core with every register, as `emit` makes it, in place of the board's.

#include <iostream>
#include <nlohmann/json.hpp>
#include <set>

#include "deploy/bitstream.hpp"
#include "deploy/measure_code.hpp"
#include "deploy/verilog.hpp"
#include "stages/answers.hpp"
#include "stages/front_end.hpp"

namespace polycirc::host {
namespace {

using Json = nlohmann::json;
using Words = std::set<std::string>;

Json bill_json(const Bill& bill) {
  Json json = {{"flash", bill.constant_bytes}, {"ram", bill.ram.lasting + bill.ram.stack()}};
  for (const auto& [price, written, run] : bill.lines()) {
    json["written"][std::string(price->piece)] = written;
    json["run"][std::string(price->piece)] = run;
  }
  return json;
}

Json cost_json(const CodeCost& cost) {
  return {
      {"flash", cost.flash_bytes}, {"ram", cost.ram_bytes}, {"instructions", cost.instructions}};
}

Json price_code(const Model& model, Processor processor, const Words& words) {
  CExportOptions options{.learner = words.contains("learner"), .limits = {processor}};
  const Footprint footprint(model, options.learner);
  // Any form will do, but the present prices must have no part in the choice.
  const std::vector<CodePlan> forms = forms_of_code(footprint);
  CodePlan& plan = options.plan.emplace(forms[model.structure_id() % forms.size()]);
  plan.cost = bill_for_code(footprint, plan, processor).on(processor);
  const FileSet files = export_c(model, options);
  Json json = {{"sources", {files.at("classifier.h"), files.at("classifier.c")}}};
  json["bills"]["whole"] = bill_json(bill_for_code(footprint, plan, processor));
  json["bounds"]["whole"] = cost_json(plan.cost);
  for (const bool moves : {false, true}) {
    if (!model.stage(0).only_gathers) break;
    const Bill push = bill_for_push(*footprint.before.framing, moves);
    json["bills"][moves ? "moving" : "storing"] = bill_json(push);
    json["bounds"][moves ? "moving" : "storing"] = cost_json(push.on(processor));
  }
  if (model.stage(0).may_rest) {
    const Bill resting = bill_at_rest(footprint, model.stage(0).hop);
    json["bills"]["resting"] = bill_json(resting);
    json["bounds"]["resting"] = cost_json(resting.on(processor));
  }
  if (!words.contains("measure")) return json;
  const MeasuredCode measured = measure_code(model, options);
  json["truths"]["whole"] = cost_json(measured.cost);
  if (measured.resting_block > 0)
    json["truths"]["resting"]["instructions"] = measured.resting_block;
  if (!model.stage(0).only_gathers) return json;
  if (measured.storing_push > 0) json["truths"]["storing"]["instructions"] = measured.storing_push;
  if (measured.moving_push > 0) json["truths"]["moving"]["instructions"] = measured.moving_push;
  return json;
}

Json price_logic(const Model& model, const Board& board, const Words& words) {
  const Family& family = family_named(std::get<Fpga>(board.chip).family);
  const hw::DesignOptions options{.learner = words.contains("learner")};
  const hw::Design design = words.contains("deepest") ? generate_verilog(model, options)
                                                      : generate_verilog(model, options, board);
  const LogicForm form{family.fabric, words.contains("top"), design.lanes};
  const Bill bill = bill_for_logic(Footprint(model, options.learner), form);
  Json json;
  for (const std::string& source : design.sources)
    json["sources"].push_back(design.files.at(source));
  json["bills"]["whole"] = bill_json(bill);
  json["bounds"]["whole"] = {{"luts", bill.on(form.fabric).luts},
                             {"cells", bill.on(form.fabric).cells}};
  if (!words.contains("measure")) return json;
  const TemporaryFolder folder;
  folder.add(design.files);
  Synthesis synthesis(design, family, form.on_board ? "top" : "classifier" + design.core_suffix,
                      folder.path());
  const std::uint64_t luts = synthesis.netlist().area().luts;
  json["truths"]["whole"]["luts"] = luts;
  if (form.on_board)
    json["truths"]["whole"]["cells"] =
        family.route.empty() ? luts : packed_cells(board, folder.path());
  return json;
}

Json price(const std::vector<std::string>& arguments) {
  const Words words(arguments.begin() + 3, arguments.end());
  StoredModel model = StoredModel::load(arguments[1]);
  if (words.contains("probabilities")) model = giving_probabilities(*model);
  const Board& board = board_named(arguments[2]);
  const Mcu* const mcu = std::get_if<Mcu>(&board.chip);
  return mcu != nullptr ? price_code(*model, mcu->processor, words)
                        : price_logic(*model, board, words);
}

}  // namespace
}  // namespace polycirc::host

int main(int count, char** arguments) {
  try {
    if (count < 3) throw std::runtime_error("give a model and a board.");
    std::cout << polycirc::host::price({arguments, arguments + count}) << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
