#include "deploy/verilog.hpp"

#include <bit>

#include "deploy/family.hpp"
#include "embedded/deploy.hpp"
#include "model/stored_model.hpp"
#include "support/error.hpp"

namespace polycirc::host {

hw::Design generate_verilog(const Model& model, const hw::DesignOptions& options) {
  if (const std::string_view obstacle = hw::obstacle_to_verilog(model); !obstacle.empty())
    throw InputError("{}.", obstacle);
  if (options.learner) require_learning_state(model);
  if (options.learner && model.network().is_wide()) {
    throw InputError(
        "the FPGA core that learns visits one class at a time, and a wide table feeds them all. "
        "Train plain tables, without --wide or a budget for C, or leave out --learner.");
  }
  if (options.pipeline) {
    const unsigned deepest = hw::deepest_pipeline(model.network());
    if (options.learner) throw InputError("--pipeline is not for a learner. Use --lanes.");
    if (*options.pipeline < 1 || *options.pipeline > deepest) {
      throw InputError("--pipeline must be from 1 to {} for this model.", deepest);
    }
  }
  if (options.lanes) {
    if (!options.learner) throw InputError("--lanes is for a learner. Use --pipeline.");
    if (*options.lanes < 2 || *options.lanes > hw::max_lanes ||
        !std::has_single_bit(*options.lanes)) {
      throw InputError("--lanes must be a power of two from 2 to {}.", hw::max_lanes);
    }
  }
  hw::Design design = hw::generate(model, options);
  design.files["polycirc_tlm.hpp"] = embedded::deploy.at("sim/polycirc_tlm.hpp");
  return design;
}

hw::Design generate_verilog(const Model& model, const hw::DesignOptions& options,
                            const Board& board) {
  check_fits_protocol(model, board);
  hw::DesignOptions chosen = options;
  // There a flip-flop with no logic still takes a whole cell, and the boards' clocks are slow.
  if (family_named(std::get<Fpga>(board.chip).family).plain_cells && !options.learner &&
      !options.pipeline) {
    chosen.pipeline = hw::deepest_pipeline(model.network()) / 2 + 1;
  }
  return on_board(generate_verilog(model, chosen), board);
}

hw::Design on_board(hw::Design design, const Board& board) {
  design.files.merge(embedded::deploy.under("boards/" + board.name + "/"));
  design.files.erase("board.json");
  design.sources.emplace_back("top.v");
  return design;
}

}  // namespace polycirc::host
