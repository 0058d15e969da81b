#include "deploy/verilog.hpp"

#include "deploy/family.hpp"

namespace polycirc::host {

hw::Design generate_verilog(const Model& model, const hw::DesignOptions& options,
                            const Board& board) {
  check_fits_protocol(model, board);
  hw::DesignOptions chosen = options;
  // There a flip-flop with no logic still takes a whole cell, and the boards' clocks are slow.
  chosen.spares_registers = family_named(std::get<Fpga>(board.chip).family).plain_cells;
  return on_board(generate_verilog(model, chosen), board);
}

hw::Design on_board(hw::Design design, const Board& board) {
  design.files.insert(board.files.begin(), board.files.end());
  std::erase_if(design.files, [&](const auto& file) {
    return file.first == "board.json" ||
           (board.files.contains(file.first) && file.first.starts_with("engine_"));
  });
  design.sources.emplace_back("top.v");
  return design;
}

}  // namespace polycirc::host
