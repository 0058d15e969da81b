#include "host/cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <charconv>
#include <limits>

#include "host/cli/commands.hpp"
#include "host/features/fit.hpp"
#include "host/support/error.hpp"
#include "host/support/text.hpp"

namespace polycirc::host::cli {
namespace {

/// A flag for a whole number in a range. It is decimal only: "010" is ten.
template <class Place>
CLI::Option* add_number(CLI::App& command, const std::string& flag, Place& place, std::uint64_t low,
                        std::uint64_t high, const std::string& help) {
  const auto store = [flag, &place, low, high](const std::string& text) {
    std::uint64_t number = 0;
    const char* const last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, number);
    if (end != last || error != std::errc{} || number < low || number > high) {
      throw InputError("{} must be a whole number from {} to {}, not {}.", flag, with_commas(low),
                       with_commas(high), in_quotes(text));
    }
    if constexpr (std::is_integral_v<Place>) {
      place = static_cast<Place>(number);
    } else {
      place = static_cast<typename Place::value_type>(number);
    }
  };
  return command.add_option_function<std::string>(flag, store, help)->type_name("N");
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "polycirc " POLYCIRC_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer("`polycirc COMMAND --help` gives a command's flags and an example.");
    add_train();
    add_runs();
    add_exports();
  }

  void run(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      app_.exit(request);
      return;
    } catch (const CLI::ParseError& error) {
      const auto chosen = app_.get_subcommands();
      throw InputError("{}. See `polycirc {}--help`.", error.what(),
                       chosen.empty() ? "" : chosen[0]->get_name() + " ");
    }
    if (app_.get_subcommands().empty()) throw InputError("name a command.\n\n{}", app_.help());
    actions_.at(app_.get_subcommands()[0])(arguments_);
  }

 private:
  using Action = void (*)(const Arguments&);

  CLI::App& add_command(const std::string& name, Action action, const std::string& summary,
                        const std::string& example) {
    CLI::App* const command = app_.add_subcommand(name, summary);
    command->footer(fmt::format("Example:\n  polycirc {} {}", name, example));
    command->add_flag("--json", arguments_.json, "Print the result as one JSON object");
    actions_[command] = action;
    return *command;
  }

  void add_model(CLI::App& command) {
    command.add_option("MODEL", arguments_.model, "A .pcirc file")->required()->type_name("");
  }

  void add_output(CLI::App& command, const std::string& kind, const std::string& help) {
    command.add_option("-o,--output", arguments_.output, help)->required()->type_name(kind);
  }

  void add_data(CLI::App& command) {
    DataRequest& data = arguments_.data;
    command.add_option("DATA", data.path, "CSV, TSV or IDX, gzipped or not; - for standard input")
        ->required()
        ->type_name("");
    command.add_option("--label", data.label, "The label's column, by name or by number from 1")
        ->type_name("COL");
    command.add_option("--ignore", data.ignore, "Columns to leave out")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("COL,...");
    command.add_option("--labels", data.labels_path, "The labels of an IDX file")
        ->type_name("FILE");
    command.add_flag_callback(
        "--header", [&data] { data.has_header = true; },
        "The first row names the columns (default: guess)");
    command.add_flag_callback(
        "--no-header", [&data] { data.has_header = false; }, "The first row is data");
    add_number(command, "--rows", data.max_rows, 1, limits::rows, "Use only the first rows");
  }

  void add_schedule(CLI::App& command, const std::string& default_epochs) {
    add_number(command, "--epochs", arguments_.training.epochs, 0, 1'000'000,
               "Passes over the rows (default: " + default_epochs + ")");
    add_number(command, "--seed", arguments_.training.seed, 0,
               std::numeric_limits<std::uint64_t>::max(),
               "The same seed gives the same file (default: 1)");
  }

  void add_design(CLI::App& command) {
    hw::DesignOptions& design = arguments_.target.design;
    add_number(command, "--pipeline", design.pipeline, 1, 64,
               "Verilog: register stages (default: one a layer; half that on iCE40)");
    add_number(command, "--lanes", design.lanes, 2, hw::max_lanes,
               "Verilog that learns: tables visited each clock");
  }

  void add_target(CLI::App& command) {
    TargetOptions& target = arguments_.target;
    command.add_option("--on", target.name, "host (default), verilator, systemc or a board")
        ->type_name("TARGET");
    command.add_option("--port", target.port, "A real board's serial port, in place of emulation")
        ->type_name("DEVICE");
    command
        .add_option_function<std::string>(
            "--trace", [&target](const std::string& path) { target.trace = path; },
            "Write the simulation's waveforms")
        ->type_name("FILE.vcd");
    add_design(command);
  }

  void add_train() {
    CLI::App& train = add_command("train", train_command, "Train a model",
                                  "readings.csv --label state --test held-out.csv -o model.pcirc");
    add_data(train);
    add_output(train, "MODEL", "The file to write");
    train.add_option("--test", arguments_.test_path, "Rows to score the model on, after training")
        ->type_name("DATA");
    train.add_option("--test-labels", arguments_.test_labels_path, "--labels, for --test")
        ->type_name("FILE");
    add_schedule(train, "from the number of rows");
    TrainOptions& options = arguments_.training;
    add_number(train, "--tables", options.tables, 2, limits::tables,
               "The most tables in all (default: 100 a class, 200 for images)");
    add_number(train, "--fan-in", options.fan_in, limits::min_fan_in, limits::max_fan_in,
               "Inputs of a table: 6 (default) is a Xilinx LUT, 4 an iCE40 or ECP5 one");
    add_number(train, "--bits", options.bits, 1, max_thresholds,
               "Thresholds for each feature (default: 15, 3 for images)");
    add_number(train, "--counter-bits", options.counter_bits, limits::min_counter_bits,
               limits::max_counter_bits, "Width of the counters that `learn` uses (default: 8)");
    add_number(train, "--margin", options.margin, 1, limits::tables,
               "The lead, in votes, at which `learn` leaves a row alone");
    train.add_option("--fit", options.fit_board, "Use no more tables than this board has room for")
        ->type_name("BOARD");
    train.add_flag("--learner", options.fit_learner, "With --fit: leave room to learn there")
        ->needs("--fit");
    train.add_flag_callback(
        "--no-counters", [&options] { options.keep_counters = false; },
        "A smaller file; `learn` then starts from weak counters");
  }

  CLI::App& add_run(const std::string& name, Action action, const std::string& summary,
                    const std::string& flags) {
    CLI::App& command = add_command(name, action, summary, "model.pcirc readings.csv" + flags);
    add_model(command);
    add_data(command);
    return command;
  }

  void add_runs() {
    CLI::App& predict =
        add_run("predict", predict_command, "Print a label for each row", " --scores");
    predict.add_flag("--scores", arguments_.scores, "Add each class's votes, after tabs");
    add_target(predict);

    add_target(
        add_run("eval", eval_command, "Score a model, on the host or a chip", " --on verilator"));

    CLI::App& learn =
        add_run("learn", learn_command, "Go on learning, by the rule that devices use",
                " -o newer.pcirc --on microbit");
    add_output(learn, "MODEL", "The file to write");
    add_schedule(learn, "1");
    add_target(learn);

    add_run("bench", bench_command, "Measure how fast the host classifies", "")
        .add_option("--kernel", arguments_.kernel,
                    "avx2, portable64 or portable32 (default: the best)")
        ->type_name("NAME");

    add_model(add_command("info", info_command, "Describe a model and its rows", "model.pcirc"));
  }

  void add_exports() {
    hw::DesignOptions& design = arguments_.target.design;
    CLI::App& emit =
        add_command("emit", emit_command, "Write a model as source, for your own project",
                    "verilog model.pcirc -o rtl --name gesture");
    emit.add_option("FORMAT", arguments_.action)
        ->required()
        ->check(CLI::IsMember({"verilog", "c", "arduino"}))
        ->type_name("");
    emit.add_option("--name", design.name, "The prefix of every name (default: classifier)")
        ->type_name("NAME");

    CLI::App& build =
        add_command("build", build_command, "Build firmware or a bitstream for a board",
                    "model.pcirc --board icebreaker -o out");
    build.add_option("--board", arguments_.board, "One of `polycirc boards`")
        ->required()
        ->type_name("BOARD");
    build
        .add_option_function<double>(
            "--mhz", [this](double mhz) { arguments_.required_mhz = mhz; },
            "FPGA: fail unless it could run this fast (default: the board's clock)")
        ->check(CLI::Range(1.0, 2000.0))
        ->type_name("F");

    for (CLI::App* const command : {&emit, &build}) {
      add_model(*command);
      add_output(*command, "DIR", "The folder to write into");
      command->add_flag("--learner", design.learner, "Include learning on the device");
      add_design(*command);
    }
    CLI::App& device =
        add_command("device", device_command, "Manage a board that is plugged in",
                    "read model.pcirc -o learnt.pcirc --on microbit --port /dev/ttyACM0");
    device
        .add_option("ACTION", arguments_.action,
                    "status; save what it has learnt; load MODEL; read MODEL's counters back")
        ->required()
        ->check(CLI::IsMember({"status", "save", "load", "read"}))
        ->type_name("");
    device.add_option("MODEL", arguments_.model, "For load and read")->type_name("");
    device.add_option("-o,--output", arguments_.output, "For read: the file to write")
        ->type_name("MODEL");
    device.add_option("--on", arguments_.board, "The kind of board")
        ->required()
        ->type_name("BOARD");
    device.add_option("--port", arguments_.target.port, "Its serial port")
        ->required()
        ->type_name("DEVICE");

    add_command("boards", boards_command, "List the boards", "--json");
  }

  CLI::App app_{
      "Trains classifiers that are boolean circuits, and runs them on a PC, a "
      "microcontroller or an FPGA with identical results.",
      "polycirc"};
  Arguments arguments_;
  std::map<const CLI::App*, Action> actions_;
};

}  // namespace

void run_command_line(int argc, const char* const* argv) {
  CommandLine().run(argc, argv);
}

}  // namespace polycirc::host::cli
