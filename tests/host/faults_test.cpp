// A full disk, Ctrl-C, a closed pipe, a tool that hangs or dies, and awkward paths.

#include <fmt/format.h>

#include <csignal>
#include <thread>

#include "tests/support/checks.hpp"
#include "tests/support/with_model.hpp"

namespace polycirc::test {
namespace {

using namespace std::chrono_literals;
using host::Command;
namespace fs = std::filesystem;

template <class Condition>
bool eventually(Condition condition) {
  for (int tries = 0; tries < 6000 && !condition(); ++tries) std::this_thread::sleep_for(10ms);
  return condition();
}

/// A zombie has ended, though nothing may be there to collect it.
bool has_ended(const std::string& process) {
  try {
    return host::read_file(fmt::format("/proc/{}/stat", std::stoi(process))).find(") Z") !=
           std::string::npos;
  } catch (const host::InputError&) {
    return true;
  }
}

/// A model, and stand-ins for tools in a folder that also takes the program's temporary files.
struct WithFaultyTools : WithModel {
  void fake(const std::string& tool, const std::string& script) const {
    tools.add({{"bin/" + tool, "#!/bin/sh\n" + script + '\n'}});
    fs::permissions(tools.file("bin/" + tool), fs::perms::owner_all);
  }

  [[nodiscard]] Command with_tools(const Command& arguments) const {
    fs::create_directory(tools.file("tmp"));
    return Command{"env", "--default-signal",
                   "PATH=" + tools.file("bin") + ':' + std::getenv("PATH"),
                   "TMPDIR=" + tools.file("tmp"), "NOTES=" + tools.path().string()} +
           cli(arguments);
  }

  void check_left_nothing() const {
    CHECK(read("m.pcirc") == original);
    CHECK(file_count() == 1);
    CHECK(fs::is_empty(tools.file("tmp")));
    CHECK(eventually([&] { return has_ended(tools.read("child")); }));
  }

  /// How a stand-in starts a child of its own, which must not outlive it.
  const std::string start_child = "sleep 600 >/dev/null & echo $! >$NOTES/child\n";
  const Command learn_on = {"learn", "m.pcirc", iris, "-o", "m.pcirc", "--on"};
  const std::string original = read("m.pcirc");
  Sandbox tools;
};

TEST_CASE_METHOD(WithModel, "a full disk leaves the old model, and no debris") {
  const std::string before = read("m.pcirc");
  for (const Command& arguments : {quick_iris + Command{"--seed", "2", "-o", "m.pcirc"},
                                   Command{"emit", "verilog", "m.pcirc", "-o", "new/rtl"}}) {
    const Outcome outcome = attempt(Command{"prlimit", "--fsize=2000"} + cli(arguments));
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.errors, Contains("cannot write " + arguments.back()));
    CHECK(read("m.pcirc") == before);
    CHECK(file_count() == 1);
  }
  const Outcome printed =
      attempt(Command{"sh", "-c", R"("$@" >/dev/full)", "sh"} + cli({"predict", "m.pcirc", iris}));
  CHECK(printed.status == 1);
  CHECK_THAT(printed.errors, Contains("cannot write to standard output"));
}

TEST_CASE_METHOD(WithModel, "a report or a test file that fails does not cost the model") {
  add({{"bad.csv", "a,b\n1,2\n"}});
  const Command fault = GENERATE(Command{"--report", "/dev/full"}, Command{"--test", "bad.csv"});
  CHECK(attempt(cli(quick_iris + Command{"-o", "new"} + fault)).status != 0);
  CHECK(read("new") == read("m.pcirc"));
}

TEST_CASE_METHOD(WithModel, "a closed pipe ends the program quietly, and costs no model") {
  std::string rows;
  for (int row = 0; row < 30'000; ++row) rows += "5,3,1,0.2\n";
  const Outcome printed =
      attempt(Command{"bash", "-o", "pipefail", "-c", R"("$@" | head -n 1)", "bash"} +
                  cli({"predict", "m.pcirc", "-"}),
              rows);
  CHECK(printed.output == "setosa\n");
  CHECK(printed.status == 128 + SIGPIPE);
  CHECK_THAT(printed.errors, !Contains("polycirc:"));

  run(Command{"sh", "-c", R"("$@" 2>&1 | true)", "sh"} + cli(quick_iris + Command{"-o", "new"}));
  CHECK(read("new") == read("m.pcirc"));
}

TEST_CASE_METHOD(WithModel, "Ctrl-C stops training, and leaves the old model") {
  const std::string before = read("m.pcirc");
  const Sandbox notes;
  host::Process process(
      Command{"sh", "-c", R"(echo $$ >"$0" && exec env --default-signal "$@")", notes.file("id")} +
          cli({"train", iris, "--epochs", "60000", "--threads", "2", "-o", "m.pcirc"}),
      path());
  REQUIRE(eventually([&] { return process.log().find("Training") != std::string::npos; }));
  ::kill(std::stoi(notes.read("id")), SIGINT);
  REQUIRE(process.ends_within(20s));
  CHECK(process.exit_status() == 128 + SIGINT);
  CHECK(read("m.pcirc") == before);
  CHECK(file_count() == 1);
}

TEST_CASE_METHOD(WithFaultyTools, "a signal while a tool hangs ends the tool and its children") {
  const int signal = GENERATE(SIGINT, SIGTERM, SIGHUP);
  // As from `timeout`, SIGTERM comes more than once.
  fake("verilator", start_child + fmt::format("for _ in $(seq {}); do kill -{} $PPID; done; wait",
                                              signal == SIGTERM ? 200 : 1, signal));
  CHECK(attempt(with_tools(learn_on + Command{"verilator"})).status == 128 + signal);
  check_left_nothing();
}

TEST_CASE_METHOD(WithFaultyTools,
                 "a tool or a simulator that dies is reported with its last words") {
  const std::string death = start_child + "echo out of cheese >&2; kill -SEGV $$";
  fake("simulator", death);
  fake("verilator",
       GENERATE(false, true) ? death : "mkdir obj_dir; cp $NOTES/bin/simulator obj_dir");
  const Outcome outcome = attempt(with_tools(learn_on + Command{"verilator"}));
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.errors, Contains("status 139") && Contains("out of cheese"));
  check_left_nothing();
}

TEST_CASE_METHOD(WithFaultyTools, "a missing SystemC is named before the data is read") {
  tools.add({{"headers/systemc.h", ""}, {"libraries/libsystemc.a", ""}});
  const auto [script, missing] = GENERATE(table<std::string, std::string>(
      {{"echo $NOTES/libraries", "headers were"}, {"echo $NOTES/headers", "library was"}}));
  fake("verilator", script);
  const Outcome outcome = attempt(with_tools({"eval", "m.pcirc", "absent.csv", "--on", "systemc"}));
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.errors, Contains(missing + " not found") && Contains("libsystemc-dev"));
}

TEST_CASE_METHOD(WithFaultyTools, "an emulator that hangs times out", "[slow]") {
  fake("qemu-system-arm", start_child + "wait");
  const Outcome outcome = attempt(with_tools(learn_on + Command{"microbit"}));
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.errors, Contains("the emulated microbit") && Contains("timed out"));
  check_left_nothing();
}

TEST_CASE("paths with spaces and quotes work through every tool", "[slow]") {
  const Sandbox sandbox;
  const std::string folder = sandbox.file("a b's \"c\" $d;");
  const auto in_folder = [&](const std::string& name) { return folder + "/it's a " + name; };
  const auto run = [&](const Command& arguments) {
    sandbox.run(Command{"env", "-C", folder, "TMPDIR=" + folder} + cli(arguments));
  };
  fs::create_directory(folder);
  const std::string data = in_folder("data");
  const std::string model = in_folder("model");
  fs::copy(iris, data);
  run({"train", data, "--tables", "6", "--bits", "3", "--fan-in", "4", "-o", model});
  run({"eval", model, data, "--on", "verilator", "--trace", in_folder("trace")});
  run({"eval", model, data, "--on", "microbit", "--rows", "3"});
  run({"build", model, "--board", "icebreaker", "-o", in_folder("build")});
  run({"circuit", "table", "2", "1", "-o", in_folder("circuit")});
  run({"circuit", "draw", in_folder("circuit"), "-o", in_folder("picture.svg")});
  for (const char* made : {"trace", "build/classifier.bin", "picture.svg"})
    CHECK(fs::file_size(in_folder(made)) > 1000);
}

}  // namespace
}  // namespace polycirc::test
