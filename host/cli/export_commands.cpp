// emit, build and boards: the commands that take a model to a chip.

#include "host/c_export/c_export.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/output.hpp"
#include "host/flows/bitstream.hpp"
#include "host/flows/firmware.hpp"
#include "host/flows/verilog.hpp"
#include "host/model/stored_model.hpp"
#include "host/support/error.hpp"
#include "host/support/progress.hpp"
#include "host/support/text.hpp"
#include "hw/text.hpp"

namespace polycirc::host::cli {
namespace {

void build_for_mcu(const Model& model, const Board& board, const Arguments& arguments) {
  const hw::DesignOptions& options = arguments.target.design;
  if (options.pipeline || options.lanes || arguments.required_mhz) {
    throw InputError("--pipeline, --lanes and --mhz are for FPGAs, and {} is not one.", board.name);
  }
  if (options.learner) require_learning_state(model);
  const Firmware image = build_firmware(model, board, options.learner);
  const Path folder = arguments.output;
  write_files(folder, image.files);

  const Path elf = folder / "firmware.elf";
  const Path hex = folder / "firmware.hex";
  const Path bin = folder / "firmware.bin";
  const std::string flash = board.flash_command_for({{"elf", elf}, {"hex", hex}, {"bin", bin}});
  if (arguments.json) {
    return print_json({{"board", board.name},
                       {"artifact", elf},
                       {"hex", hex},
                       {"bin", bin},
                       {"flash_bytes", image.flash_bytes},
                       {"model_bytes", image.model_bytes},
                       {"ram_bytes", image.ram_bytes},
                       {"stack_bytes", image.stack_bytes},
                       {"flash_command", flash}});
  }
  const Mcu& mcu = std::get<Mcu>(board.chip);
  print_line("Built {}, with .hex and .bin beside it.\n", elf.string());
  print_table({{"", "bytes", "of"},
               {"flash", with_commas(image.flash_bytes), with_commas(mcu.image_bytes())},
               {"  the model", with_commas(image.model_bytes)},
               {"RAM", with_commas(image.ram_bytes), with_commas(mcu.ram_bytes)},
               {"  the stack", with_commas(image.stack_bytes)}},
              1);
  print_line("\nFlash it with: {}", flash);
}

void build_for_fpga(const Model& model, const Board& board, const Arguments& arguments) {
  const Fpga& fpga = std::get<Fpga>(board.chip);
  const Path folder = arguments.output;
  // One from an earlier build must not be mistaken for this one's, should it fail.
  std::filesystem::remove(folder / bitstream_name(fpga));
  const FpgaBuild built = build_fpga(model, board, arguments.target.design, arguments.required_mhz);
  write_files(folder, built.files);

  const std::string flash = board.flash_command_for({{"bitstream", folder / built.bitstream}});
  if (arguments.json) {
    Json json = {{"board", board.name},
                 {"artifact", folder / built.artifact},
                 {"routed", built.fmax_mhz.has_value()},
                 {"luts", built.core.luts},
                 {"luts_without_encoder", built.network.luts},
                 {"flip_flops", built.core.flip_flops},
                 {"block_rams", built.core.block_rams},
                 {"board_luts", built.board.luts},
                 {"board_flip_flops", built.board.flip_flops},
                 {"board_block_rams", built.board.block_rams},
                 {"latency_clocks", built.latency_clocks},
                 {"flash_command", flash}};
    if (built.fmax_mhz) json["fmax_mhz"] = *built.fmax_mhz;
    if (!built.next_step.empty()) note(built.next_step);
    return print_json(json);
  }
  const auto line = [](std::string part, const Area& area) {
    return std::vector{std::move(part), with_commas(area.luts), with_commas(area.flip_flops),
                       with_commas(area.block_rams)};
  };
  print_line("{} {}.\n", built.fmax_mhz ? "Routed" : "Synthesised, but did not route,",
             (folder / built.artifact).string());
  print_table({{"counted by Yosys", "LUTs", "flip-flops", "block RAMs"},
               line("core, without its encoder", built.network),
               line("core, with its encoder", built.core),
               line("board, with the UART", built.board),
               {"available", with_commas(fpga.luts), "", with_commas(fpga.block_rams)}},
              1);
  print_line("\nLatency: {}{}.", arguments.target.design.learner ? "at most " : "",
             counted(built.latency_clocks, "clock"));
  if (built.fmax_mhz) {
    print_line("Fmax: {:.1f} MHz. The board runs it at {} MHz.", *built.fmax_mhz,
               fpga.clock_hz / 1'000'000);
  } else {
    print_line("{}", built.next_step);
  }
  print_line("Flash it with: {}", flash);
}

}  // namespace

void emit_command(const Arguments& arguments) {
  check_can_write_folder(arguments.output);
  const StoredModel model = StoredModel::load(arguments.model);
  hw::DesignOptions options = arguments.target.design;
  options.name = hw::identifier(options.name);
  if (options.name != arguments.target.design.name) {
    note(fmt::format("Using the name {}, since {} would not do as an identifier.", options.name,
                     in_quotes(arguments.target.design.name)));
  }

  Json json = {{"name", options.name}};
  FileSet files;
  if (arguments.action == "verilog") {
    hw::Design design = generate_verilog(*model, options);
    json["latency_clocks"] = design.latency_clocks;
    files = std::move(design.files);
  } else {
    if (options.pipeline || options.lanes)
      throw InputError("--pipeline and --lanes are for Verilog.");
    if (options.learner) require_learning_state(*model);
    files = (arguments.action == "c" ? export_c : export_arduino)(*model,
                                                                  {options.name, options.learner});
  }
  write_files(arguments.output, files);
  for (const auto& file : files) json["files"].push_back(file.first);
  if (arguments.json) return print_json(json);
  print_line("Wrote {}. Start with {}.", counted(files.size(), "file"),
             (Path(arguments.output) / (options.name + ".md")).string());
}

void build_command(const Arguments& arguments) {
  const Board& board = board_named(arguments.board);
  check_can_write_folder(arguments.output);
  const StoredModel model = StoredModel::load(arguments.model);
  (std::holds_alternative<Mcu>(board.chip) ? build_for_mcu : build_for_fpga)(*model, board,
                                                                             arguments);
}

void boards_command(const Arguments& arguments) {
  Json list = Json::array();
  std::vector<std::vector<std::string>> table = {{"board", "what it is", "room"}};
  for (const Board& board : all_boards()) {
    Json json = {{"name", board.name}, {"description", board.description}, {"baud", board.baud}};
    std::string room;
    if (const Mcu* const mcu = std::get_if<Mcu>(&board.chip)) {
      json.update(
          {{"kind", "mcu"}, {"flash_bytes", mcu->flash_bytes}, {"ram_bytes", mcu->ram_bytes}});
      room = fmt::format("{} KiB flash, {} KiB RAM", with_commas(mcu->flash_bytes / 1024),
                         with_commas(mcu->ram_bytes / 1024));
    } else {
      const Fpga& fpga = std::get<Fpga>(board.chip);
      json.update({{"kind", "fpga"}, {"luts", fpga.luts}, {"block_rams", fpga.block_rams}});
      room =
          fmt::format("{}, {}", counted(fpga.luts, "LUT"), counted(fpga.block_rams, "block RAM"));
    }
    list.push_back(json);
    table.push_back({board.name, board.description, room});
  }
  if (arguments.json) return print_json({{"boards", list}});
  print_table(table, 3);
}

}  // namespace polycirc::host::cli
