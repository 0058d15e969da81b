#include "deploy/board.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "deploy/family.hpp"
#include "embedded/deploy.hpp"
#include "polycirc/link/protocol.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

Processor read_processor(const nlohmann::json& manifest) {
  if (manifest.at("processor") == "riscv") return Processor::rv32;
  const std::string flags = manifest.at("compiler_flags");
  for (const char* baseline : {"cortex-m0", "cortex-m1", "cortex-m23"}) {
    if (flags.find(baseline) != std::string::npos) return Processor::thumb1;
  }
  return Processor::thumb2;
}

Mcu read_mcu(const nlohmann::json& manifest) {
  const nlohmann::json& emulator = manifest.at("emulator");
  return {.toolchain = manifest.at("toolchain"),
          .flash_bytes = manifest.at("flash_bytes"),
          .store_bytes = manifest.at("store_bytes"),
          .ram_bytes = manifest.at("ram_bytes"),
          .emulator = {.tool = {emulator.at("program"), emulator.at("package")},
                       .arguments = emulator.at("arguments"),
                       .timer_hz = emulator.at("timer_hz"),
                       .icount_shift = emulator.at("icount_shift"),
                       .programs_flash = emulator.value("programs_flash", true)},
          .processor = read_processor(manifest)};
}

Fpga read_fpga(const nlohmann::json& manifest) {
  return {.family = manifest.at("family"),
          .part_arguments = manifest.at("part_arguments"),
          .clock_hz = manifest.at("clock_hz"),
          .luts = manifest.at("luts"),
          .block_rams = manifest.at("block_rams")};
}

std::vector<Board> read_boards() {
  std::vector<Board> boards;
  for (const auto& [path, text] : embedded::deploy.under("boards/")) {
    if (Path(path).filename() != "board.json") continue;
    const auto manifest = nlohmann::json::parse(text);
    Board& board = boards.emplace_back(
        Board{.name = Path(path).parent_path(),
              .description = manifest.at("description"),
              .baud = manifest.at("baud"),
              .flash_command = manifest.at("flash_command"),
              .flash_notes = manifest.value("flash_notes", std::vector<std::string>{}),
              .chip = {}});
    if (manifest.at("kind") == "mcu") {
      board.chip = read_mcu(manifest);
    } else {
      board.chip = read_fpga(manifest);
    }
  }
  return boards;
}

}  // namespace

Budget Board::budget() const {
  if (const Mcu* const mcu = std::get_if<Mcu>(&chip)) {
    return {name, ProcessorBudget{mcu->processor, mcu->image_bytes(), mcu->ram_bytes,
                                  mcu->store_bytes / 2}};
  }
  const Fpga& fpga = std::get<Fpga>(chip);
  const Family& family = family_named(fpga.family);
  return {name, LogicBudget{.logic_cells = fpga.luts,
                            .lut_inputs = family.lut_inputs,
                            .plain_cells = family.plain_cells,
                            .block_rams = fpga.block_rams,
                            .block_ram_bits = family.block_ram_bits}};
}

std::chrono::milliseconds Board::longest_start() const {
  const Mcu* const mcu = std::get_if<Mcu>(&chip);
  if (mcu == nullptr) return {};
  // Rounded up from the counts in docs/firmware.md. Counters are in both memories.
  constexpr std::uint64_t cycles_per_flash_byte = 200;
  constexpr std::uint64_t cycles_per_counter_byte = 600;
  constexpr std::uint64_t slowest_clock_khz = 16'000;
  const std::uint64_t cycles =
      cycles_per_flash_byte * mcu->flash_bytes +
      cycles_per_counter_byte * std::min(mcu->ram_bytes, mcu->image_bytes());
  return std::chrono::milliseconds(cycles / slowest_clock_khz);
}

std::string Board::flash_command_for(const std::map<std::string, Path>& files) const {
  const std::size_t open = flash_command.find('{');
  const std::size_t close = flash_command.find('}');
  return flash_command.substr(0, open) +
         shell_word(files.at(flash_command.substr(open + 1, close - open - 1)).string()) +
         flash_command.substr(close + 1);
}

const std::vector<Board>& all_boards() {
  static const std::vector<Board> boards = read_boards();
  return boards;
}

const Board* find_board(std::string_view name) {
  const auto found = std::ranges::find(all_boards(), name, &Board::name);
  return found == all_boards().end() ? nullptr : &*found;
}

const Board& board_named(std::string_view name) {
  if (const Board* const board = find_board(name)) return *board;
  throw InputError("there is no board {}. Use one of: {}.", in_quotes(name), board_names());
}

std::string board_names() {
  std::string names;
  for (const Board& board : all_boards()) names += (names.empty() ? "" : ", ") + board.name;
  return names;
}

void check_fits_protocol(const Model& model, const Board& board) {
  if (model.highest_score() <= link::max_score) return;
  throw InputError("a class can score {}, and on {} the limit is {}. Train with fewer --tables.",
                   with_commas(model.highest_score()), board.name, with_commas(link::max_score));
}

}  // namespace polycirc::host
