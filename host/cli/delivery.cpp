#include "host/cli/delivery.hpp"

#include "host/support/error.hpp"
#include "host/support/progress.hpp"
#include "host/support/text.hpp"
#include "hw/text.hpp"

namespace polycirc::host::cli {

std::string identifier_for(const std::string& name, const std::string& kind) {
  std::string identifier = hw::identifier(name, kind);
  if (identifier != name) {
    note(fmt::format("Using the name {}, since {} would not do as an identifier.", identifier,
                     in_quotes(name)));
  }
  return identifier;
}

void deliver_files(const FileSet& files, const std::string& first_file, Json json,
                   const Arguments& arguments) {
  write_files(arguments.output, files);
  for (const auto& file : files) json["files"].push_back(file.first);
  if (arguments.json) return print_json(json);
  print_line("Wrote {}. Start with {}.", counted(files.size(), "file"),
             (Path(arguments.output) / first_file).string());
}

void refuse_fpga_flags(const Board& board, const Arguments& arguments) {
  const hw::DesignOptions& options = arguments.target.design;
  if (options.pipeline || options.lanes || arguments.required_mhz) {
    throw InputError("--pipeline, --lanes and --mhz are for FPGAs, and {} is not one.", board.name);
  }
}

void deliver_firmware(const Firmware& image, const Board& board, const Arguments& arguments) {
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
  std::vector<std::vector<std::string>> table = {
      {"", "bytes", "of"},
      {"flash", with_commas(image.flash_bytes), with_commas(mcu.image_bytes())},
      {"RAM", with_commas(image.ram_bytes), with_commas(mcu.ram_bytes)},
      {"  the stack", with_commas(image.stack_bytes)}};
  if (image.model_bytes > 0)
    table.insert(table.begin() + 2, {"  the model", with_commas(image.model_bytes)});
  print_table(table, 1);
  print_line("\nFlash it with: {}", flash);
}

void deliver_bitstream(const std::function<FpgaJob()>& make_job, const Board& board,
                       const Arguments& arguments) {
  const Fpga& fpga = std::get<Fpga>(board.chip);
  const Path folder = arguments.output;
  // One from an earlier build must not be mistaken for this one's, should it fail.
  std::filesystem::remove(folder / bitstream_name(fpga));
  const FpgaBuild built = build_fpga(make_job(), board, arguments.required_mhz);
  write_files(folder, built.files);

  const std::string flash = board.flash_command_for({{"bitstream", folder / built.bitstream}});
  if (arguments.json) {
    Json json = {{"board", board.name},
                 {"artifact", folder / built.artifact},
                 {"routed", built.fmax_mhz.has_value()},
                 {"luts", built.core.luts},
                 {"flip_flops", built.core.flip_flops},
                 {"block_rams", built.core.block_rams},
                 {"board_luts", built.board.luts},
                 {"board_flip_flops", built.board.flip_flops},
                 {"board_block_rams", built.board.block_rams},
                 {"latency_clocks", built.latency_clocks},
                 {"flash_command", flash}};
    if (built.network) json["luts_without_encoder"] = built.network->luts;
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
  std::vector<std::vector<std::string>> table = {
      {"counted by Yosys", "LUTs", "flip-flops", "block RAMs"},
      line(built.network ? "core, with its encoder" : "core", built.core),
      line("board, with the UART", built.board),
      {"available", with_commas(fpga.luts), "", with_commas(fpga.block_rams)}};
  if (built.network)
    table.insert(table.begin() + 1, line("core, without its encoder", *built.network));
  print_table(table, 1);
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

}  // namespace polycirc::host::cli
