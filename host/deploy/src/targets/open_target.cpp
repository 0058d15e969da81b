#include "deploy/open_target.hpp"
#include "deploy/board_target.hpp"

#include "core_targets.hpp"
#include "deploy/board.hpp"
#include "deploy/engine.hpp"
#include "deploy/firmware.hpp"
#include "deploy/verilog.hpp"
#include "stages/stored_model.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace polycirc::host {

void check_target(const TargetOptions& options) {
  const Board* const board = find_board(options.name);
  const bool is_core = options.name == "verilator" || options.name == "systemc";
  if (board == nullptr && !is_core && options.name != "host") {
    throw InputError("there is no target {}. Use host, verilator, systemc or a board: {}.",
                     in_quotes(options.name), board_names());
  }
  if (board == nullptr && !options.port.empty()) {
    throw InputError("--port needs --on with the board that is plugged in: {}.", board_names());
  }
  const bool simulates_verilog =
      is_core ||
      (board != nullptr && std::holds_alternative<Fpga>(board->chip) && options.port.empty());
  if (!simulates_verilog && (options.trace || options.design.pipeline || options.design.lanes)) {
    throw InputError(
        "--trace, --pipeline and --lanes are for simulated Verilog. Use --on verilator, systemc or "
        "an FPGA board, without --port.");
  }
  if (options.design.engine && !is_core) {
    if (board == nullptr)
      throw InputError("--engine needs --on verilator, systemc or an FPGA board.");
    engine_of(*board);
  }
  if (simulates_verilog) {
    require_simulator(options.name, options.name == "systemc");
  } else if (board != nullptr && options.port.empty()) {
    require_emulator(*board);
  }
}

std::unique_ptr<Target> open_target(const Model& model, const TargetOptions& options) {
  check_target(options);
  if (options.name == "host") return nullptr;
  if (options.design.learner) require_learning_state(model);
  const Board* const board = find_board(options.name);
  if ((board == nullptr || std::holds_alternative<Fpga>(board->chip)) &&
      hw::uses_engine(model, options.design))
    return open_engine(model, options);
  if (board == nullptr) return open_core(model, generate_verilog(model, options.design), options);
  check_fits_protocol(model, *board);
  return open_board(
      model, *board, options,
      Connection::open(
          *board, options, [&] { return generate_verilog(model, options.design, *board); },
          [&] { return build_firmware(model, *board, options.design.learner); }));
}

}  // namespace polycirc::host
