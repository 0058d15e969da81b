#include "host/targets/connection.hpp"

#include "host/flows/verilog.hpp"
#include "host/support/error.hpp"
#include "host/support/serial_port.hpp"

namespace polycirc::host {

using namespace std::chrono_literals;

std::unique_ptr<Connection> Connection::serial(const Board& board, const Path& port) {
  auto connection = std::make_unique<Connection>();
  connection->channel_ = std::make_unique<SerialPort>(port, board.baud);
  connection->patience_.per_byte_thousand = Duration(10 * 1000 * 1000 / board.baud);
  return connection;
}

std::unique_ptr<Connection> Connection::emulated(const Board& board, const std::string& elf) {
  const Emulator& emulator = std::get<Mcu>(board.chip).emulator;
  auto connection = std::make_unique<Connection>();
  const TemporaryFolder& folder = connection->folder_.emplace();
  folder.add({{"firmware.elf", elf}});

  // Not -nographic, which takes some bytes of the input as commands to QEMU itself.
  Command command = {emulator.tool.program,
                     "-display",
                     "none",
                     "-monitor",
                     "none",
                     "-kernel",
                     "firmware.elf",
                     "-icount",
                     fmt::format("shift={}", emulator.icount_shift)};
  command.insert(command.end(), emulator.arguments.begin(), emulator.arguments.end());
  connection->channel_ =
      std::make_unique<ProcessChannel>("the emulated " + board.name, command, folder.path());
  connection->patience_ = {
      .per_attempt = 10s, .per_byte_thousand = 1s, .attempts = 3, .first_attempts = 120};
  connection->cost_unit_ = "instructions";
  connection->cost_per_tick_ =
      1e9 / static_cast<double>(emulator.timer_hz << emulator.icount_shift);
  return connection;
}

std::unique_ptr<Connection> Connection::simulated(const Board& board, const Model& model,
                                                  const TargetOptions& options) {
  const hw::Design design = generate_verilog(model, options.design, board);
  const std::uint64_t quiet_clocks = 2000 + std::uint64_t{4} * model.encoder().row_bytes() +
                                     model.encoder().bit_count() + design.latency_clocks;
  return simulated(board, design, quiet_clocks, options.trace);
}

std::unique_ptr<Connection> Connection::simulated(const Board& board, const hw::Design& design,
                                                  std::uint64_t quiet_clocks,
                                                  const std::optional<Path>& trace) {
  auto connection = std::make_unique<Connection>();
  connection->simulator_.emplace(
      design, Simulator::Recipe{
                  .name = board.name,
                  .top_module = "top",
                  .bench_file = "uart_bench.cpp",
                  .definitions = {fmt::format("CLOCKS_PER_BIT={}",
                                              std::get<Fpga>(board.chip).clock_hz / board.baud),
                                  fmt::format("QUIET_CLOCKS={}", quiet_clocks)},
                  .trace = trace});
  // This line loses nothing, and a repeat would arrive while the first reply is being sent.
  connection->patience_ = {.per_attempt = 60s,
                           .per_byte_thousand = 60s,
                           .attempts = 1,
                           .per_first_attempt = 60s,
                           .first_attempts = 1};
  return connection;
}

void Connection::save_trace() const {
  if (simulator_) simulator_->save_trace();
}

}  // namespace polycirc::host
