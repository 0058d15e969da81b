#include "commands.hpp"
#include "delivery.hpp"
#include "door_example.hpp"
#include "embedded/cli.hpp"
#include "whistle_example.hpp"

namespace polycirc::host::cli {
namespace {

struct ExampleArguments : FolderOptions {
  bool sounds = false;
};

void example_command(const ExampleArguments& arguments) {
  check_can_write_folder(arguments.output);
  if (arguments.sounds)
    return deliver_files(whistle_sounds(), "room.wav", Json::object(), arguments);
  FileSet files = embedded::cli.under("examples/data/");
  files["CREDITS.md"] = files.extract("README.md").mapped();
  files["door-train.csv"] = door_log(600, 1);
  files["door-test.csv"] = door_log(60, 2);
  deliver_files(files, "watch-train.csv", Json::object(), arguments);
}

}  // namespace

void add_example(CLI::App& app) {
  auto [flags, arguments] = add_command(app, "example", example_command,
                                        "Write the data that the tutorials use", "-o data");
  arguments.add_output(flags);
  flags->add_flag("--sounds", arguments.sounds, "Write those of the FPGA tutorial in its place");
}

}  // namespace polycirc::host::cli
