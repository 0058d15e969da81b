// The commands that take a circuit to a chip.

#include "../delivery.hpp"
#include "circuit_file.hpp"
#include "deploy/circuit_target.hpp"
#include "polycirc/netlist/blif.hpp"
#include "polycirc/netlist/source.hpp"

namespace polycirc::host::cli {
namespace {

using netlist::Trainable;

struct CircuitEmitArguments : FolderOptions {
  std::string format;
  CircuitFile circuit;
  bool learner = false;
  std::optional<std::string> name;
};

struct CircuitBuildArguments : BuildOptions {
  CircuitFile circuit;
};

void circuit_emit_command(const CircuitEmitArguments& arguments) {
  check_can_write_folder(arguments.output);
  const std::string& format = arguments.format;
  const auto deliver = [&](const auto& source, const netlist::Clocked& as_gates) {
    const std::string name =
        identifier_for(arguments.name.value_or(as_gates.step().name()), "circuit", format);
    const std::string first = name + (format == "verilog" ? ".v" : format == "c" ? ".h" : ".blif");
    const FileSet files = format == "verilog" ? to_verilog(source, name)
                          : format == "c"     ? to_c(source, name)
                                              : FileSet{{first, to_blif(as_gates)}};
    for (const auto& file : files)
      refuse_overwriting(arguments.circuit.path, Path(arguments.output) / file.first);
    deliver_files(files, first, {{"name", name}}, arguments);
  };
  if (arguments.learner) {
    const Trainable learner = arguments.circuit.learner_of(arguments.circuit.load_clocked());
    deliver(learner, format == "blif" ? learner.step() : learner.model());
  } else {
    CircuitFile file = arguments.circuit;
    file.keeps_resets = format != "c";
    const netlist::Clocked circuit = file.load_frozen();
    if (format == "blif" && !circuit.resets().empty()) {
      throw InputError(
          "{} has an asynchronous reset, and BLIF's flip-flops have none. Emit verilog, or make "
          "the reset wait for the clock.",
          in_quotes(circuit.resets()[0].flip_flop));
    }
    deliver(circuit.with_step(circuit.step().simplify_boolean()), circuit);
  }
}

void circuit_build_command(const CircuitBuildArguments& arguments) {
  const Board& board = board_named(arguments.board);
  check_can_write_folder(arguments.output);
  for (const char* const file : {"top.v", "classifier.v"})
    refuse_overwriting(arguments.circuit.path, Path(arguments.output) / file);
  const Trainable learner = arguments.circuit.learner_of(arguments.circuit.load_clocked());
  deliver_build(
      board, arguments, [&] { return fpga_job(learner, board); },
      [&] { return build_firmware(learner, board); });
}

}  // namespace

void add_circuit_exports(CLI::App& group) {
  auto emit =
      add_command(group, "emit", circuit_emit_command, "Write it, or its learner, as source",
                  "verilog f.blif --parameters p --learner -o rtl");
  emit.flags.format(emit.options.format, {"verilog", "c", "blif"});
  emit.options.circuit.add_path(emit.flags);
  CLI::Option* const parameters = emit.options.circuit.add_parameters(emit.flags);
  emit.flags
      ->add_flag(
          "--learner", emit.options.learner,
          "Keep the parameters in a register and go on learning; otherwise they are constants")
      ->needs(parameters);
  emit.options.circuit.add_optimiser(emit.flags, "Of the learner: xor (default) or counter")
      ->needs("--learner");
  emit.flags.text("--name", emit.options.name, "NAME",
                  "The prefix of every name (default: the circuit's)");
  emit.options.add_output(emit.flags);

  auto build = add_command(group, "build", circuit_build_command, "Build its learner for a board",
                           "f.blif --parameters p --board icebreaker -o out");
  build.options.circuit.add_path(build.flags);
  build.options.circuit.add_parameters(build.flags)->required();
  build.options.circuit.add_optimiser(build.flags, "xor (default) or counter");
  build.options.add_board(build.flags);
  build.options.add_output(build.flags);
}

}  // namespace polycirc::host::cli
