// emit, build and boards: the commands that take a model to a chip.

#include "delivery.hpp"
#include "deploy/measure_code.hpp"
#include "deploy/verilog.hpp"
#include "engine.hpp"
#include "hw/engine.hpp"
#include "input.hpp"
#include "stages/answers.hpp"
#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace polycirc::host::cli {
namespace {

struct ExportedModel {
  std::string path;
  bool probabilities = false;
  /// The user's own data, to test its Verilog with.
  std::string vectors_path;
  std::optional<std::uint32_t> most_vectors;

  [[nodiscard]] StoredModel load() const {
    StoredModel model = StoredModel::load(path);
    return probabilities ? giving_probabilities(*model) : std::move(model);
  }

  /// They are spread evenly over the data.
  [[nodiscard]] hw::RowList vectors(const Model& model) const {
    if (vectors_path.empty()) return {};
    InputOptions options;
    options.data.path = vectors_path;
    const Input input = load_input(model, options, LabelUse::none);
    const RowSpan all = input.rows.view();
    const std::size_t usual = std::clamp<std::size_t>(100'000 / model.row_bytes(), 16, 256);
    hw::RowList rows(std::min<std::size_t>(all.size(), most_vectors.value_or(usual)));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Row row = all[i * all.size() / rows.size()];
      rows[i].assign(row.begin(), row.end());
    }
    note(fmt::format("Taking {} of {} from {} as vectors.", with_commas(rows.size()),
                     counted(all.size(), "row"), vectors_path));
    return rows;
  }
};

struct EmitArguments : FolderOptions {
  std::string format;
  ExportedModel model;
  hw::DesignOptions design;
  CodeLimits limits;
  std::string board;
  bool measure = false;
};

struct BuildArguments : BuildOptions {
  ExportedModel model;
  bool all_kinds = false;
};

void add_export_flags(Flags& flags, ExportedModel& model, FolderOptions& folder,
                      hw::DesignOptions& design) {
  flags.model(model.path);
  folder.add_output(flags);
  flags->add_flag("--learner", design.learner, "Include learning on the device");
  flags->add_flag("--probabilities", model.probabilities,
                  "Give them with each answer. The C always can, and its bounds then cover them.");
  CLI::Option* const vectors = flags.text("--vectors", model.vectors_path, "DATA",
                                          "Verilog: also test it on your own rows or recordings");
  flags
      .number("--rows", model.most_vectors, {1, 100'000},
              "The most of those (default: 16 to 256, by their size)")
      ->needs(vectors);
  flags.design(design);
  flags.engine(design);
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

/// Says what the compiler made of the C, as text or into `json`.
void tell_of_measure(const Model& model, const CExportOptions& options, bool as_json, Json& json) {
  const CodeCost& bound = options.plan.value().cost;
  const MeasuredCode measured = measure_code(model, options);
  const CodeCost& cost = measured.cost;
  json["measured"] = bounds_json(cost);
  if (cost.flash_bytes > bound.flash_bytes || cost.ram_bytes > bound.ram_bytes ||
      cost.instructions > bound.instructions)
    warn(
        "this compiler's code passes a bound, so go by what was measured. The bounds are for GCC "
        "12.");
  if (as_json) return;
  print_columns({{"", "flash", "RAM", "instructions"},
                 {"bound", with_commas(bound.flash_bytes), with_commas(bound.ram_bytes),
                  with_commas(bound.instructions)},
                 {"measured", with_commas(cost.flash_bytes), with_commas(cost.ram_bytes),
                  with_commas(cost.instructions)}},
                1);
  print_line("Those instructions are emulated, and are the most that any of {} took.",
             counted(measured.rows, "row"));
}

void emit_command(const EmitArguments& arguments) {
  check_can_write_folder(arguments.output);
  const StoredModel model = arguments.model.load();
  hw::DesignOptions options = arguments.design;
  options.name = identifier_for(options.name, "model", arguments.format);

  if ((arguments.format == "verilog" || arguments.format == "blif") &&
      (arguments.limits.any() || !arguments.board.empty() || arguments.measure)) {
    throw InputError("--flash, --ram, --instructions, --fit and --measure are for C.");
  }
  options.vectors = arguments.model.vectors(*model);
  const std::optional<CodeLimits> asked = asked_limits(*model, arguments);
  const CodeLimits limits = asked.value_or(CodeLimits::of(*model));
  auto [files, plan, latency_clocks, coverage, luts] =
      export_model(*model, arguments.format, options, asked);
  Json json = {{"name", options.name}};
  if (latency_clocks) {
    json.update({{"latency_clocks", *latency_clocks},
                 {"comparisons", coverage.comparisons},
                 {"comparisons_reached", coverage.reached}});
  }
  if (arguments.format == "verilog" && hw::uses_engine(*model, options)) {
    const EngineProgram program = engine_program(*model);
    json.update(engine_json(program, hw::limits_for(program.image)));
    json["model_image"] = Path(arguments.output) / (options.name + "_model.bin");
    arguments.say("{}", engine_text(program, hw::limits_for(program.image)));
  }
  if (luts) {
    json["luts"] = *luts;
    arguments.say("{}", luts_text(*luts, LogicLimit::of(*model).value().fabric));
  }
  if (plan) json.update(bounds_json(plan->cost));
  if (plan && (limits.any() || arguments.measure))
    arguments.say("{}", bounds_text(plan->cost, limits.processor, options.learner,
                                    arguments.model.probabilities));
  if (arguments.measure) {
    tell_of_measure(*model, {.learner = options.learner, .limits = limits, .plan = plan},
                    arguments.json, json);
  }
  deliver_files(files, options.name + (arguments.format == "blif" ? ".blif" : ".md"), json,
                arguments);
}

void build_command(const BuildArguments& arguments) {
  const Board& board = board_named(arguments.board);
  if (arguments.all_kinds && !std::holds_alternative<Mcu>(board.chip))
    throw InputError("--all-kinds is for a microcontroller. Leave it out.");
  check_can_write_folder(arguments.output);
  const StoredModel model = arguments.model.load();
  BuildOptions options = arguments;
  options.design.vectors = arguments.model.vectors(*model);
  const hw::DesignOptions& design = options.design;
  if (design.engine || design.sensor != hw::Sensor::none ||
      (std::holds_alternative<Fpga>(board.chip) && hw::uses_engine(*model, design)))
    return deliver_engine(*model, board, options);
  const auto make_job = [&] {
    FpgaJob job = fpga_job(*model, board, options.design);
    check_luts(*model, job.design);
    return job;
  };
  deliver_build(board, options, make_job, [&] {
    return build_firmware(*model, board, options.design.learner, arguments.all_kinds);
  });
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
      if (fpga.engine) json["engine_memory_bytes"] = fpga.engine->limits.memory_bytes();
      room =
          fmt::format("{}, {}", counted(fpga.luts, "LUT"), counted(fpga.block_rams, "block RAM"));
      if (fpga.engine)
        room += fmt::format("; {} KiB for the engine", fpga.engine->limits.memory_bytes() / 1024);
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
  flags->add_flag("--measure", arguments.measure,
                  "C: compile and emulate it, and print what it takes beside its bounds");
}

void add_build(CLI::App& app) {
  auto [flags, arguments] =
      add_command(app, "build", build_command, "Build firmware or a bitstream for a board",
                  "model.pcirc --board icebreaker -o out");
  arguments.add_board(flags);
  flags.sensor(arguments.design.sensor, "The engine, with a microphone's pins and the answer's");
  flags->add_flag("--all-kinds", arguments.all_kinds,
                  "Firmware that can load a model with other kinds of stage");
  add_export_flags(flags, arguments.model, arguments, arguments.design);
}

void add_boards(CLI::App& app) {
  add_command(app, "boards", boards_command, "List the boards", "--json");
}

}  // namespace polycirc::host::cli
