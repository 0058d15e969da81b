#include "circuit_file.hpp"

#include "data/input_stream.hpp"
#include "polycirc/netlist/blif.hpp"
#include "polycirc/random.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace polycirc::host::cli {

namespace {

using netlist::Clocked;

std::string blif_from_verilog(const std::string& path, const std::string& top, bool keeps_resets) {
  open_for_reading(path);
  if (top.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_") !=
      std::string::npos)
    throw InputError("--top must be a module's name of letters, digits and _, not {}.",
                     in_quotes(top));
  require_tools(std::vector<Tool>{{"yosys", "yosys"}}, "Reading Verilog");
  const TemporaryFolder folder;
  // BLIF keeps a flip-flop's first value only if it is a plain one. Others start at zero, so zinit
  // turns those that start at one round.
  const std::string script = fmt::format(
      "synth -flatten -nofsm {}; {}; dffunmap; simplemap; setundef -zero; write_blif design.blif",
      top.empty() ? "-auto-top" : "-top " + top,
      keeps_resets ? "zinit t:$_DFF_???_ t:$_DFFE_????_" : "async2sync");
  try {
    run({"yosys", "-q", "-p", script, absolute(Path(path)).string()}, folder.path());
  } catch (const Failure& failure) {
    throw InputError("Yosys cannot read {}. {}", path, failure.what());
  }
  return read_file(folder.path() / "design.blif");
}

template <class Parse>
auto read_circuit(const CircuitFile& circuit, Parse parse) {
  const Path kind = Path(circuit.path).extension();
  if (kind == ".v" || kind == ".sv")
    return parse(blif_from_verilog(circuit.path, circuit.top, circuit.keeps_resets),
                 "Yosys's BLIF of " + circuit.path);
  if (!circuit.top.empty()) throw InputError("--top is for a .v or .sv file. Leave it out.");
  InputStream file(circuit.path);
  return parse(file.peek_all(max_text_bytes), file.name());
}

}  // namespace

void CircuitFile::add_path(Flags& flags) {
  flags.text("CIRCUIT", path, "", "Verilog, or BLIF; - for standard input")->required();
  flags.text("--top", top, "MODULE", "Of a Verilog file (default: the one that no other uses)");
}

CLI::Option* CircuitFile::add_parameters(Flags& flags) {
  CLI::Option* const flag =
      flags.list("--parameters", parameters, "BUS,...", "The inputs that are parameters");
  flags
      .text("--values", values_path, "FILE",
            "Their values, as one vector (default: zeros, or for counter and adam random)")
      ->needs(flag);
  return flag;
}

CLI::Option* CircuitFile::add_optimiser(Flags& flags, const std::string& help) {
  const auto store = [this](const std::string& word) {
    if (word != "xor" && word != "counter" && word != "adam")
      throw InputError("--optimiser must be xor, counter or adam, not {}.", in_quotes(word));
    optimiser = word == "adam"      ? Optimiser::adam
                : word == "counter" ? Optimiser::counter
                                    : Optimiser::by_xor;
  };
  return flags.parsed("--optimiser", store, "NAME", help);
}

netlist::Netlist CircuitFile::load() const {
  return read_circuit(*this, netlist::parse_blif);
}

Clocked CircuitFile::load_clocked() const {
  return read_circuit(*this, netlist::parse_clocked_blif);
}

netlist::Bits CircuitFile::load_values(const Clocked& circuit) const {
  const netlist::Buses buses = circuit.inputs_named(parameters);
  if (values_path.empty()) return netlist::Bits(total_width(buses));
  const std::vector<netlist::Bits> rows = load_traces(values_path, buses, {}).rows.inputs;
  if (rows.size() != 1) {
    throw InputError("{} has {}, and --values takes one.", values_path,
                     counted(rows.size(), "vector"));
  }
  return rows[0];
}

netlist::Trainable CircuitFile::learner_of(const Clocked& circuit, std::uint64_t seed) const {
  if (circuit.has_state()) {
    throw InputError(
        "{} has flip-flops, so it learns from whole traces, which only the host keeps. Use "
        "`circuit train --optimiser adam`, or learn on what `circuit unroll` makes of it.",
        path);
  }
  if (optimiser == Optimiser::adam) {
    throw InputError(
        "adam needs floating point and all the examples, so it runs only on the host. For a "
        "device, use --optimiser counter, with what adam learnt as its --values.");
  }
  netlist::Trainable learner(
      circuit.step(), parameters,
      optimiser == Optimiser::counter ? netlist::Rule::counter : netlist::Rule::ascent);
  netlist::Bits values = load_values(circuit);
  if (optimiser == Optimiser::counter && values_path.empty()) {
    Random random(seed);
    for (Z2::Value& bit : values) bit = static_cast<Z2::Value>(random.below(2));
  }
  learner.set_values(values);
  return learner;
}

Clocked CircuitFile::load_frozen() const {
  const Clocked circuit = load_clocked();
  return parameters.empty() ? circuit : circuit.frozen(parameters, load_values(circuit));
}

void check_output(const std::string& output, std::initializer_list<std::string> inputs,
                  std::string_view flag) {
  if (output.empty()) return;
  check_can_write_file(output);
  for (const std::string& input : inputs) refuse_overwriting(input, output, flag);
}

void add_circuit(CLI::App& app) {
  CLI::App& group = *app.add_subcommand("circuit", "Differentiate and train a circuit of your own");
  group.require_subcommand(0, 1);
  group.footer("A circuit is a Verilog file, which needs Yosys, or BLIF.");
  add_circuit_transforms(group);
  add_circuit_runs(group);
  add_circuit_exports(group);
}

}  // namespace polycirc::host::cli
