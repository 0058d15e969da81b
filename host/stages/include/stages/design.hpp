#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "stages/test_rows.hpp"

namespace polycirc::hw {

inline constexpr unsigned max_lanes = 256;

/// A microphone for the engine. These are the values of SENSOR in polycirc_board.v.
enum class Sensor : std::uint8_t { none, i2s, pdm };

struct DesignOptions {
  /// An identifier. Every module and file starts with it, so designs can share a project.
  std::string name = "classifier";
  /// The model must then have a learning state.
  bool learner = false;
  /// Register stages, from 1 to one for each layer, which is the default. Not for a learner, or for
  /// sliding tables.
  std::optional<unsigned> pipeline = {};
  /// Tables that a learner visits each clock: a power of two from 2 to `max_lanes`. The default is
  /// the fewest that learn a row within 128 clocks, up to 32.
  std::optional<unsigned> lanes = {};
  /// The user's own rows, for the test bench and the checks of a netlist.
  RowList vectors = {};
  /// Registers are dear, so the default pipeline has about half of them.
  bool spares_registers = false;
  /// In place of the model's own core. A sensor implies it, and so may the model.
  bool engine = false;
  Sensor sensor = Sensor::none;
};

/// A part of the core whose area can be counted apart.
struct Part {
  std::string name;
  std::string module;
};

/// What the top level that does not take bytes takes in each transfer.
enum class Beat : std::uint8_t { row, sample, pixel };

/// A folder of Verilog that stands alone.
struct Design {
  /// Contents by file name.
  std::map<std::string, std::string> files;
  /// The names of those that are synthesisable Verilog.
  std::vector<std::string> sources;
  /// From a whole row, or the last sample, to its result. For a learner, the most that a row can
  /// take.
  unsigned latency_clocks = 0;
  /// Between results of the core, at most.
  unsigned clocks_per_row = 1;
  /// No request keeps its UART silent for longer.
  std::uint64_t quiet_clocks = 2000;
  /// In the order in which a row meets them.
  std::vector<Part> stages = {};
  /// If it is not empty, those are parts of the board's top level, and this names the rest of that.
  std::string rest_of_board = {};
  /// Of the core, when it is synthesised alone, as NAME=VALUE.
  std::vector<std::string> core_parameters = {};
  /// The width of the class and of each score in a result.
  unsigned field_bits = 0;
  /// Tables that still have two pins or more after folding, and so take logic.
  std::uint64_t live_tables = 0;
  /// Of a learner's counters.
  std::uint64_t memory_bits = 0;
  /// The tables that a learner visits each clock.
  unsigned lanes = 0;
  /// Rows to test it with.
  AimedRows aimed = {};
  /// After the design's name, it names the core: the top level that is measured and simulated.
  std::string core_suffix = {};
  Beat beat = Beat::row;
  /// For one that does not fit a chip, or is too slow for its clock.
  std::string advice_for_size = {};
  std::string advice_for_speed = {};
};

}  // namespace polycirc::hw
