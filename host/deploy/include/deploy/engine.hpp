#pragma once

#include <functional>

#include "deploy/bitstream.hpp"
#include "deploy/open_target.hpp"
#include "deploy/simulator.hpp"
#include "hw/engine.hpp"

// The FPGA engine: on a board, in a simulator, and as a netlist.

namespace polycirc::host {

/// Sends words of which only the last is a request, and returns all that comes up to its reply.
using Exchange = std::function<engine::Words(const engine::Words&)>;

/// What it is given must outlive it.
Exchange exchange_over(Channel& serial_port);
Exchange exchange_over(Simulator& simulator);
/// A netlist of the engine alone, and one of a board's top level.
Exchange engine_gates(Gates gates);
Exchange board_gates(Gates gates, const Board& board);

/// These give what a `Simulator` needs: the engine alone, in "verilator" or "systemc", and a
/// board's.
Simulator::Recipe engine_recipe(const std::string& simulator, const engine::Limits& limits);
Simulator::Recipe board_recipe(const Board& board, hw::Sensor sensor);

/// It refuses a board that cannot have the engine.
const BoardEngine& engine_of(const Board& board);
/// Refuses a model that is too large for the board's engine, or with a microphone too slow.
void check_fits_engine(const EngineProgram& program, const Board& board, hw::Sensor sensor);

/// Resets the engine, and sends it the image. It fails unless that is then loaded.
void load_image(const Exchange& exchange, const engine::Image& image, bool samples_follow);
/// Sends values, as many at a time as the queue holds, and returns the answers. It fails on a loss.
engine::Words feed(const Exchange& exchange, const engine::Words& values,
                   const engine::Limits& limits);
/// Fails with the first difference.
void require_same(const engine::Words& given, const engine::Words& expected, std::string_view who);

/// The model on the engine of a simulator, or of a board that is simulated or plugged in.
std::unique_ptr<Target> open_engine(const Model& model, const TargetOptions& options);

/// What a board's pins showed.
struct Strobe {
  /// Of the sound, at about which it came.
  std::uint64_t sample = 0;
  std::uint32_t answer = 0;
};

/// Gives what the engine has to give for some values.
using Expectation = std::function<engine::Words(const engine::Words&)>;

/// Powers a simulated board up with the image in its flash, and plays a sound to its microphone. If
/// the image takes whole recordings, the button is held meanwhile. It fails unless the answers on
/// the serial line and on the pins are as expected, and each lights the LED.
std::vector<Strobe> listen_at_pins(const Exchange& board, const engine::Image& image,
                                   hw::Sensor sensor, std::span<const std::int16_t> sound,
                                   const Expectation& expect);

/// These run an engine beside the reference, and fail on a difference. They return the numbers that
/// they compared.
std::size_t check_engine(const Exchange& exchange, const engine::Limits& limits);
std::size_t check_engine_board(const Exchange& board, const engine::Limits& limits,
                               hw::Sensor sensor);
/// Runs a model's image on the reference beside the host's own stages, and returns the answers that
/// it compared.
std::size_t check_image(const Model& model, const EngineProgram& program,
                        const hw::RowList& vectors);

struct EngineBuild {
  FpgaBuild fpga;
  /// An earlier build had the same sources and tools, and this is its result.
  bool is_reused = false;
};

/// The files that `build_engine` gives, but for the bitstream.
hw::Design engine_on_board(const Board& board, hw::Sensor sensor);
/// As `build_fpga`, for any model. It keeps its result in the user's cache.
EngineBuild build_engine(const Board& board, hw::Sensor sensor, std::optional<double> required_mhz);

}  // namespace polycirc::host
