#include "delivery.hpp"

#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace polycirc::host::cli {
namespace {

Json area_json(const Area& area, const std::string& prefix = {}) {
  return {{prefix + "luts", area.luts},
          {prefix + "flip_flops", area.flip_flops},
          {prefix + "block_rams", area.block_rams},
          {prefix + "multipliers", area.multipliers}};
}

Json core_json(const FpgaBuild& built) {
  Json json = {{"latency_clocks", built.latency_clocks},
               {"clocks_per_row", built.clocks_per_row},
               {"rows_checked", built.core_rows_checked},
               {"board_rows_checked", built.board_rows_checked}};
  if (built.coverage.comparisons > 0) {
    json.update({{"comparisons", built.coverage.comparisons},
                 {"comparisons_reached", built.coverage.reached},
                 {"comparisons_shown", built.coverage.shown}});
  }
  Area without_encoder;
  for (const auto& [name, area] : built.stages) {
    if (name != "encoder") json["luts_without_encoder"] = (without_encoder += area).luts;
  }
  return json;
}

void deliver_firmware(const std::function<Firmware()>& make_firmware, const Board& board,
                      const BuildOptions& arguments) {
  const Path folder = arguments.output;
  const Mcu& mcu = std::get<Mcu>(board.chip);
  const OutputFolder output(folder, "firmware");
  output.check_room({}, firmware_names(mcu));
  const Firmware image = make_firmware();
  output.write(image.files);

  std::map<std::string, Path> by_kind;
  for (const auto& file : image.files)
    by_kind[Path(file.first).extension().string().substr(1)] = folder / file.first;
  const std::string flash = board.flash_command_for(by_kind);
  const std::string elf = by_kind.at("elf").string();
  if (arguments.json) {
    Json json = {{"board", board.name}, {"artifact", elf}};
    for (const auto& [kind, path] : by_kind) {
      if (kind != "elf") json[kind] = path.string();
    }
    json.update({{"flash_bytes", image.flash_bytes},
                 {"model_bytes", image.model_bytes},
                 {"ram_bytes", image.ram_bytes},
                 {"stack_bytes", image.stack_bytes},
                 {"flash_command", flash},
                 {"flash_notes", board.flash_notes}});
    return print_json(json);
  }
  print_line("Built {}, with {}.hex and .bin beside it.\n", elf, mcu.uf2_family ? ".uf2, " : "");
  std::vector<std::vector<std::string>> lines = {
      {"", "bytes", "of"},
      {"flash", with_commas(image.flash_bytes), with_commas(mcu.image_bytes())},
      {"RAM", with_commas(image.ram_bytes), with_commas(mcu.ram_bytes)},
      {"  the stack", with_commas(image.stack_bytes)}};
  if (image.model_bytes > 0)
    lines.insert(lines.begin() + 2, {"  the model", with_commas(image.model_bytes)});
  print_columns(lines, 1);
  print_flashing(flash, board);
}

void deliver_bitstream(const std::function<FpgaJob()>& make_job, const Board& board,
                       const BuildOptions& arguments) {
  const Fpga& fpga = std::get<Fpga>(board.chip);
  const Path folder = arguments.output;
  const OutputFolder output(folder, "classifier");
  const FpgaJob job = make_job();
  output.check_room(job.design.files, {artifact_name(board)});
  remove_earlier(output, folder, family_named(fpga.family).bitstream);
  const FpgaBuild built = build_fpga(job, board, arguments.required_mhz);
  output.write(built.files);

  const std::string flash = board.flash_command_for({{"bitstream", folder / built.bitstream}});
  if (arguments.json) {
    Json json = build_json(built, board, folder);
    json.update(core_json(built));
    return print_json(json);
  }
  print_line("{} {}.\n", built.fmax_mhz ? "Routed" : "Synthesised, but did not route,",
             (folder / built.artifact).string());
  print_areas(built, fpga, /*is_engine=*/false);
  print_line("\nThe netlists agree with the host: the core's on {}, and the board's on {}.",
             counted(built.core_rows_checked, "row"), with_commas(built.board_rows_checked));
  if (const auto [comparisons, reached, shown] = built.coverage; comparisons > 0) {
    print_line(
        "The core's rows reach both sides of {} of its {}, and would show {} stuck either way.",
        with_commas(reached), counted(comparisons, "comparison"), with_commas(shown));
  }
  print_line("Latency: {}{}. A row takes at most {}.", arguments.design.learner ? "at most " : "",
             counted(built.latency_clocks, "clock"), counted(built.clocks_per_row, "clock"));
  if (!built.fmax_mhz) return print_line("{}", built.next_step);
  print_line("Fmax: {:.1f} MHz. The board runs it at {} MHz.", *built.fmax_mhz,
             fpga.clock_hz / 1'000'000);
  print_flashing(flash, board);
}

}  // namespace

void print_flashing(const std::string& command, const Board& board) {
  print_line("\nFlash it with: {}", command);
  for (const std::string& sentence : board.flash_notes) print_line("{}", sentence);
}

void print_areas(const FpgaBuild& built, const Fpga& fpga, bool is_engine) {
  std::vector<std::vector<std::string>> lines = {
      {"", "LUTs", "flip-flops", "block RAMs", built.logic_cells ? "logic cells" : ""}};
  const auto add = [&lines](const std::string& part, const Area& area,
                            std::optional<std::uint64_t> cells) {
    lines.push_back({part, with_commas(area.luts), with_commas(area.flip_flops),
                     with_commas(area.block_rams), cells ? with_commas(*cells) : ""});
  };
  add(is_engine ? "engine, alone" : "core, alone", built.core, built.core_logic_cells);
  // The engine's parts are those of the whole board.
  if (is_engine) add("board", built.board, built.logic_cells);
  for (const auto& [name, area] : built.stages) add("  " + name, area, {});
  if (!is_engine) add("board, with the UART", built.board, built.logic_cells);
  lines.push_back({"available", with_commas(fpga.luts), "", with_commas(fpga.block_rams),
                   built.logic_cells ? with_commas(fpga.luts) : ""});
  print_columns(lines, 1);
}

Json build_json(const FpgaBuild& built, const Board& board, const Path& folder) {
  const bool is_routed = built.fmax_mhz.has_value();
  Json json = {{"board", board.name}, {"artifact", folder / built.artifact}, {"routed", is_routed}};
  json.update(area_json(built.core));
  json.update(area_json(built.board, "board_"));
  for (const auto& [name, area] : built.stages)
    json["stages"].emplace_back(Json{{"name", name}}).update(area_json(area));
  if (built.core_logic_cells) json["core_logic_cells"] = *built.core_logic_cells;
  if (built.logic_cells) json["logic_cells"] = *built.logic_cells;
  if (is_routed) json["fmax_mhz"] = *built.fmax_mhz;
  json["flash_command"] =
      is_routed ? board.flash_command_for({{"bitstream", folder / built.bitstream}}) : "";
  json["flash_notes"] = is_routed ? Json(board.flash_notes) : Json::array();
  if (!built.next_step.empty()) note(built.next_step);
  return json;
}

void remove_earlier(const OutputFolder& output, const Path& folder, const std::string& name) {
  if (!output.remove_own(name))
    warn(fmt::format("{} is kept, but is not of this build.", (folder / name).string()));
}

void BuildOptions::add_board(Flags& flags) {
  flags.text("--board", board, "BOARD", "One of `polycirc boards`, or the folder of your own")
      ->required();
  flags
      .text("--mhz", required_mhz, "F",
            "FPGA: fail unless it could run this fast (default: the board's clock)")
      ->check(CLI::Range(1.0, 2000.0));
}

void deliver_files(FileSet files, const std::string& first_file, Json json,
                   const FolderOptions& arguments) {
  const OutputFolder folder(arguments.output, Path(first_file).stem().string());
  folder.keep_users_versions(files);
  folder.write(files);
  for (const auto& file : files) json["files"].push_back(file.first);
  if (arguments.json) return print_json(json);
  print_line("Wrote {}. Start with {}.", counted(files.size(), "file"),
             (Path(arguments.output) / first_file).string());
}

void deliver_build(const Board& board, const BuildOptions& arguments,
                   const std::function<FpgaJob()>& make_job,
                   const std::function<Firmware()>& make_firmware) {
  if (std::holds_alternative<Fpga>(board.chip))
    return deliver_bitstream(make_job, board, arguments);
  if (arguments.design.pipeline || arguments.design.lanes || arguments.required_mhz ||
      !arguments.design.vectors.empty()) {
    throw InputError("--pipeline, --lanes, --vectors and --mhz are for FPGAs, and {} is not one.",
                     board.name);
  }
  deliver_firmware(make_firmware, board, arguments);
}

}  // namespace polycirc::host::cli
