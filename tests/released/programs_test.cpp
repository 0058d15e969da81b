// Programs written against a release still build, and print what they printed then.

#include "tests/released/exchanges.hpp"
#include "tests/released/files.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

struct WithReleasedPrograms : Sandbox {
  using Arguments = std::vector<std::string>;

  WithReleasedPrograms() {
    copy_released("stored", *this);
    copy_released("programs", *this);
  }

  /// Makes ./program from C that is in emitted/.
  void compile_c(const Arguments& sources) const {
    run(Arguments{"gcc", "-std=c99", "-Wall", "-Werror", "-Iemitted", "-o", "program"} + sources);
  }

  /// The same, with all the C that is there.
  void compile_with_export(const std::string& source) const {
    Arguments sources = {source};
    for (const auto& entry : std::filesystem::directory_iterator(file("emitted"))) {
      if (entry.path().extension() == ".c") sources.push_back(entry.path());
    }
    compile_c(sources);
  }

  void build(const std::string& project, const Arguments& settings) const {
    run(Arguments{"cmake", "-S", project, "-B", "out"} + settings);
    run({"cmake", "--build", "out", "-j", "2"});
  }

  [[nodiscard]] std::string output_of(const Arguments& command, const std::string& input) const {
    const Outcome outcome = attempt(command, input);
    CAPTURE(outcome.errors);
    CHECK(outcome.status == 0);
    return outcome.output;
  }

  /// Makes tree/, which is the project with a user's board in place of its own.
  void add_own_board() const {
    std::filesystem::create_directories(file("tree/boards"));
    std::filesystem::rename(file("own_board"), file("tree/boards/own"));
    for (const auto& entry : std::filesystem::directory_iterator(project_file(""))) {
      const std::string name = entry.path().filename();
      if (name != "boards") std::filesystem::create_symlink(entry, file("tree/" + name));
    }
  }

  void check_emulation(const std::string& image, const std::string& input,
                       const std::string& expected) const {
    CHECK(output_of({"./emulate.sh", image, std::to_string(expected.size())}, input) == expected);
  }

  void check_replies(const std::string& image, const std::string& recording) const {
    std::string requests;
    std::string replies;
    for (const Exchange& exchange : read_exchanges(recording)) {
      requests.append(exchange.request.begin(), exchange.request.end());
      replies.append(exchange.reply.begin(), exchange.reply.end());
    }
    check_emulation(image, requests, replies);
  }
};

TEST_CASE_METHOD(WithReleasedPrograms, "released users of core and netlist work", "[slow]") {
  run({"cmake", "--install", POLYCIRC_BINARY_DIR, "--prefix", file("installed")});
  build("library", {"-DCMAKE_PREFIX_PATH=" + file("installed")});
  CHECK(run({"out/use_core", "nibbles.pcirc", "mixed.values"}).output ==
        read("library/use_core.txt"));
  CHECK(run({"out/use_netlist"}).output == read("library/use_netlist.txt"));
}

TEST_CASE_METHOD(WithReleasedPrograms, "a released user of a model's C works", "[slow]") {
  const bool arduino = GENERATE(false, true);
  run(cli({"emit", arduino ? "arduino" : "c", "no_counters.pcirc", "--name", "own", "-o", "out"}));
  std::filesystem::rename(file(arduino ? "out/src" : "out"), file("emitted"));
  compile_c({"c/use_model.c", "emitted/own.c", "emitted/own_reals.c"});
  CHECK(output_of({"./program"}, read("mixed.values")) == read("c/use_model.txt"));
}

TEST_CASE_METHOD(WithReleasedPrograms, "a C learner makes and resumes a released state", "[slow]") {
  const std::string model = GENERATE("bytes", "nibbles");
  CAPTURE(model);
  run(cli({"emit", "c", model + ".pcirc", "--learner", "--name", "own", "-o", "emitted"}));
  compile_c({"-DLEARNER", "c/use_model.c", "emitted/own.c", "emitted/own_reals.c"});
  REQUIRE(attempt({"./program", "first"}, read("mixed.values")).status == 0);
  CHECK((read("first") == read(model + ".state")));
  CHECK(output_of({"./program", model + ".state", "second"}, read("mixed.values")) ==
        read(model + "_resumed.txt"));
  CHECK((read("second") == read(model + "_resumed.state")));
}

TEST_CASE_METHOD(WithReleasedPrograms,
                 "released users of streams and heads work, and load the states that they saved",
                 "[slow]") {
  const auto [model, program, data] = GENERATE(
      table<std::string, std::string, std::string>({{"wide", "use_heads", "pump.csv"},
                                                    {"even", "use_heads", "pump.csv"},
                                                    {"alarm", "use_heads", "pump.csv"},
                                                    {"number", "use_heads", "pump.csv"},
                                                    {"keen", "use_pixels", "image.csv"},
                                                    {"filters", "use_stream", "shake.csv"},
                                                    {"shaken", "use_stream", "shake.csv"},
                                                    {"moves", "use_stream", "shake.csv"}}));
  INFO(model);
  run(cli({"emit", "c", model + ".pcirc", "--learner", "--name", "own", "-o", "emitted"}));
  compile_with_export("c/" + program + ".c");
  CHECK(output_of({"./program", "save", "now.saved"}, read(data)) == read(model + ".txt"));
  // What is saved now may have another format, so only what comes of loading it is compared.
  for (const std::string& state : Arguments{model + ".saved", "now.saved"}) {
    CAPTURE(state);
    CHECK(output_of({"./program", "load", state}, read(data)) == read(model + "_resumed.txt"));
  }
}

TEST_CASE_METHOD(WithReleasedPrograms, "the released tutorial's loops work", "[slow]") {
  const bool learns = GENERATE(false, true);
  const std::string program = learns ? "tutorial/learn" : "tutorial/loop";
  run(cli({"emit", "c", "--name", "watch", "-o", "emitted"}) +
      (learns ? Arguments{"pupil.pcirc", "--learner"} : Arguments{"watch.pcirc"}));
  compile_with_export(program + ".c");
  CHECK(output_of({"./program"}, read("watch.csv")) == read(program + ".txt"));
}

TEST_CASE_METHOD(WithReleasedPrograms, "a released user of a circuit's C works", "[slow]") {
  const Arguments emit = cli({"circuit", "emit", "c", "table.blif", "-o", "emitted", "--name"});
  run(emit + Arguments{"plain"});
  run(emit + Arguments{"own", "--parameters", "p", "--values", "table.values", "--learner"});
  compile_c({"c/use_circuits.c", "emitted/own.c", "emitted/plain.c"});
  CHECK(run({"./program"}).output == read("c/use_circuits.txt"));
}

TEST_CASE_METHOD(WithReleasedPrograms, "a released user of the AXI4-Lite driver works", "[slow]") {
  run(cli({"emit", "verilog", "nibbles.pcirc", "--learner", "--name", "own", "-o", "emitted"}));
  compile_c({"c/use_driver.c"});
  CHECK(run({"./program"}).output == read("c/use_driver.txt"));
}

TEST_CASE_METHOD(WithReleasedPrograms, "a released user of the TLM target works", "[slow]") {
  run(cli({"emit", "verilog", "nibbles.pcirc", "-o", "emitted"}));
  run({"g++", "-std=c++17", "-Iemitted", "systemc/use_tlm.cpp", "-lsystemc", "-o", "program"});
  CHECK_THAT(run({"./program"}).output, Contains(read("systemc/use_tlm.txt")));
}

TEST_CASE_METHOD(WithReleasedPrograms, "a released image runs on a released board", "[slow]") {
  add_own_board();
  build("image", {"-DPOLYCIRC_TREE=" + file("tree"), "-DPOLYCIRC_BOARD=own"});
  CHECK((has("out/own.hex") && has("out/own.bin")));
  check_emulation("out/own.elf", " >echo", "store 8192, page 128, byte 42, ticks 1, echo");
}

TEST_CASE_METHOD(WithReleasedPrograms, "our firmware runs on a released board", "[slow]") {
  add_own_board();
  // A unity build is far quicker.
  build("tree/firmware",
        {"-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0", "-DPOLYCIRC_BOARD=own",
         "-DPOLYCIRC_LEARNER=ON", "-DPOLYCIRC_STACK_BYTES=4096",
         "-DPOLYCIRC_MODEL=" + file("bytes.pcirc")});
  check_replies("out/firmware.elf", "interface/model.serial");
}

TEST_CASE_METHOD(WithReleasedPrograms,
                 "a circuit's firmware has its released JSON keys, and gives its released replies",
                 "[slow]") {
  const Outcome built = run(cli({"circuit", "build", "table.blif", "--parameters", "p", "--values",
                                 "table.values", "--board", "mps2-an386", "-o", "out", "--json"}));
  for (const char* key : {"board", "artifact", "hex", "bin", "flash_bytes", "model_bytes",
                          "ram_bytes", "stack_bytes", "flash_command", "flash_notes"}) {
    CAPTURE(key);
    CHECK(built.has(key));
  }
  check_replies("out/firmware.elf", "interface/circuit.serial");
}

}  // namespace
}  // namespace polycirc::test
