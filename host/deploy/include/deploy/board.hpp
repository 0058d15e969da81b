#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "polycirc/image/model.hpp"
#include "stages/budget.hpp"
#include "support/process.hpp"

namespace polycirc::host {

struct Emulator {
  enum class Kind { qemu, renode, rp2040py };

  Kind kind = Kind::qemu;
  Tool tool;
  /// For QEMU.
  Command arguments = {};
  /// There an instruction lasts 2^icount_shift ns. The others' timers count instructions.
  unsigned icount_shift = 0;
  double instructions_per_tick = 1;
  /// For Renode: the serial port's name in board.repl.
  std::string uart = {};
  bool programs_flash = true;
};

struct Mcu {
  /// The prefix of its compiler, and the name of its file in toolchains/.
  std::string toolchain;
  std::uint32_t flash_origin = 0;
  std::uint64_t flash_bytes = 0;
  /// The top of the flash, set aside for saved state and loaded models.
  std::uint64_t store_bytes = 0;
  std::uint32_t ram_origin = 0;
  std::uint64_t ram_bytes = 0;
  /// Set if the board's boot loader takes UF2 files.
  std::optional<std::uint32_t> uf2_family;
  std::optional<Emulator> emulator;
  Processor processor = Processor::thumb2;

  [[nodiscard]] std::uint64_t image_bytes() const { return flash_bytes - store_bytes; }
};

/// How an FPGA board has the engine.
struct BoardEngine {
  std::uint64_t clock_hz = 0;
  engine::Limits limits = {};
  /// In the board's flash.
  std::uint32_t image_address = 0;
  /// For a user's shell, with {image} for the file.
  std::string flash_command;
  /// For the packer, after the board's own.
  Command pack_arguments;

  [[nodiscard]] EngineBudget budget(unsigned baud) const;
  /// At which no period of a microphone's clock is shorter than datasheets allow.
  [[nodiscard]] std::uint64_t highest_sensor_rate_hz() const;
  [[nodiscard]] std::string flash_command_for(const Path& image) const;
};

struct Fpga {
  std::string family;
  /// For nextpnr.
  Command part_arguments;
  Command pack_arguments;
  std::uint64_t clock_hz = 0;
  std::uint64_t luts = 0;
  std::uint64_t block_rams = 0;
  std::optional<BoardEngine> engine = {};
};

/// A folder with the manifest board.json: one of boards/, or a user's own.
struct Board {
  std::string name;
  std::string description;
  unsigned baud = 0;
  /// The most that its USB serial port takes safely at once, or zero for any number.
  unsigned burst_bytes = 0;
  /// For a user's shell, with the kind of file in braces: {hex}, {bitstream}.
  std::string flash_command;
  /// Sentences that go with that command: what to do first, and how long the result lasts.
  std::vector<std::string> flash_notes;
  std::variant<Mcu, Fpga> chip;
  FileSet files;

  [[nodiscard]] Budget budget() const;
  /// A bound on how long it is deaf after a reset, while it checks the largest model that it takes.
  [[nodiscard]] std::chrono::milliseconds longest_start() const;
  /// `paths` gives the path of each kind.
  [[nodiscard]] std::string flash_command_for(const std::map<std::string, Path>& paths) const;
};

/// In order of name.
const std::vector<Board>& all_boards();
/// `name` may also be the path of a folder, with a slash in it. Null if it is neither.
const Board* find_board(std::string_view name);
/// Refuses an unknown name.
const Board& board_named(std::string_view name);
/// "arty-a7, ice40-hx8k, ..."
std::string board_names();

/// Refuses a model whose scores the serial protocol cannot carry.
void check_fits_protocol(const Model& model, const Board& board);

}  // namespace polycirc::host
