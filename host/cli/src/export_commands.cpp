// emit, build and boards: the commands that take a model to a chip.

#include "delivery.hpp"
#include "deploy/netlist_check.hpp"
#include "model/heads.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace polycirc::host::cli {
namespace {

struct ExportedModel {
  std::string path;
  bool probabilities = false;

  [[nodiscard]] StoredModel load() const {
    StoredModel model = StoredModel::load(path);
    return probabilities ? giving_probabilities(*model) : std::move(model);
  }
};

struct EmitArguments : FolderOptions {
  std::string format;
  ExportedModel model;
  hw::DesignOptions design;
  CodeLimits limits;
  std::string board;
};

struct BuildArguments : BuildOptions {
  ExportedModel model;
};

void add_export_flags(Flags& flags, ExportedModel& model, FolderOptions& folder,
                      hw::DesignOptions& design) {
  flags.model(model.path);
  folder.add_output(flags);
  flags->add_flag("--learner", design.learner, "Include learning on the device");
  flags->add_flag("--probabilities", model.probabilities,
                  "Verilog and firmware: give them with each answer (the C always can)");
  flags.design(design);
}

/// The budget that the flags give, in place of the one that the model was trained to.
std::optional<CodeLimits> asked_limits(const Model& model, const EmitArguments& arguments) {
  const CodeLimits trained = CodeLimits::of(model);
  CodeLimits limits = arguments.limits;
  limits.processor = trained.processor;
  if (!arguments.board.empty()) {
    const Mcu* const mcu = std::get_if<Mcu>(&board_named(arguments.board).chip);
    if (mcu == nullptr) throw InputError("{} is an FPGA. Name a microcontroller.", arguments.board);
    limits.processor = mcu->processor;
  }
  if (!limits.any() && limits.processor == trained.processor) return std::nullopt;
  return limits;
}

void emit_command(const EmitArguments& arguments) {
  check_can_write_folder(arguments.output);
  const StoredModel model = arguments.model.load();
  hw::DesignOptions options = arguments.design;
  options.name = identifier_for(options.name, "model", arguments.format);

  if ((arguments.format == "verilog" || arguments.format == "blif") &&
      (arguments.limits.any() || !arguments.board.empty())) {
    throw InputError("--flash, --ram, --instructions and --fit are for C.");
  }
  const std::optional<CodeLimits> asked = asked_limits(*model, arguments);
  const CodeLimits limits = asked.value_or(CodeLimits::of(*model));
  auto [files, cost, latency_clocks] = export_model(*model, arguments.format, options, asked);
  Json json = {{"name", options.name}};
  if (latency_clocks) json["latency_clocks"] = *latency_clocks;
  if (cost) json.update(bounds_json(*cost));
  if (cost && limits.any() && !arguments.json)
    print_line("{}", bounds_text(*cost, limits.processor, options.learner));
  deliver_files(files, options.name + (arguments.format == "blif" ? ".blif" : ".md"), json,
                arguments);
}

void build_command(const BuildArguments& arguments) {
  const Board& board = board_named(arguments.board);
  check_can_write_folder(arguments.output);
  const StoredModel model = arguments.model.load();
  deliver_build(
      board, arguments, [&] { return fpga_job(*model, board, arguments.design); },
      [&] { return build_firmware(*model, board, arguments.design.learner); });
}

void boards_command(const CommonOptions& arguments) {
  Json list = Json::array();
  std::vector<std::vector<std::string>> lines = {{"board", "what it is", "room"}};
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
    lines.push_back({board.name, board.description, room});
  }
  if (arguments.json) return print_json({{"boards", list}});
  print_columns(lines, 3);
}

}  // namespace

void add_emit(CLI::App& app) {
  auto [flags, arguments] =
      add_command(app, "emit", emit_command, "Write a model as source, for your own project",
                  "verilog model.pcirc -o rtl --name gesture");
  flags.format(arguments.format, {"verilog", "c", "arduino", "blif"});
  flags.text("--name", arguments.design.name, "NAME",
             "The prefix of every name (default: classifier)");
  add_export_flags(flags, arguments.model, arguments, arguments.design);
  flags.code_limits(arguments.limits);
  flags.text("--fit", arguments.board, "BOARD",
             "C: the chip that those refer to (default: as in training)");
}

void add_build(CLI::App& app) {
  auto [flags, arguments] =
      add_command(app, "build", build_command, "Build firmware or a bitstream for a board",
                  "model.pcirc --board icebreaker -o out");
  arguments.add_board(flags);
  add_export_flags(flags, arguments.model, arguments, arguments.design);
}

void add_boards(CLI::App& app) {
  add_command(app, "boards", boards_command, "List the boards", "--json");
}

}  // namespace polycirc::host::cli
