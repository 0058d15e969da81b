#include "deploy/verilog.hpp"

#include "deploy/family.hpp"

namespace polycirc::host {

hw::Design generate_verilog(const Model& model, const hw::DesignOptions& options,
                            const Board& board) {
  check_fits_protocol(model, board);
  hw::DesignOptions chosen = options;
  // There a flip-flop with no logic still takes a whole cell, and the boards' clocks are slow.
  if (family_named(std::get<Fpga>(board.chip).family).plain_cells && !options.learner &&
      !options.pipeline && !model.network().slide().slides()) {
    chosen.pipeline = hw::deepest_pipeline(model.network()) / 2 + 1;
  }
  return on_board(generate_verilog(model, chosen), board);
}

hw::Design on_board(hw::Design design, const Board& board) {
  design.files.insert(board.files.begin(), board.files.end());
  design.files.erase("board.json");
  design.sources.emplace_back("top.v");
  return design;
}

}  // namespace polycirc::host
