// A board in a folder of the user's own.

#include <nlohmann/json.hpp>

#include "deploy/board.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/targets.hpp"

namespace polycirc::test {
namespace {

struct WithOwnBoard : Sandbox {
  /// Saved as Notepad would, in a folder whose name no tool would like.
  void copy(const std::string& board, const nlohmann::json& changes) const {
    host::FileSet files = host::board_named(board).files;
    auto manifest = nlohmann::json::parse(files.at("board.json"));
    manifest.merge_patch(changes);
    files["board.json"] = "\xEF\xBB\xBF" + manifest.dump() + "\r\n";
    host::write_files(path() / folder, files);
  }

  const std::string folder = "./my \"board\"; $x";
};

TEST_CASE_METHOD(WithOwnBoard, "a board's folder is built for, and emulated", "[slow]") {
  copy("microbit", {{"flash_command", "mine {bin} ${HOME}"}, {"uf2_family", "0x1B57745F"}});
  check_learns_the_hosts_file(*this, {"--on", folder});
  const Outcome built = run(cli({"build", "m", "--board", folder + "/", "-o", "o", "--json"}));
  CHECK(built.json("board") == nlohmann::json(folder.substr(2)).dump());
  CHECK(built.json("flash_command") == "\"mine o/firmware.bin ${HOME}\"");
  CHECK(built.json("uf2") == "\"o/firmware.uf2\"");
  CHECK(read("o/firmware.uf2").substr(512 + 32, 256) == read("o/firmware.bin").substr(256, 256));

  add({{folder + "/board.cpp", "#error it is mine\n"}});
  CHECK_THAT(attempt(cli({"build", "m", "--board", folder, "-o", "o"})).errors,
             Contains("it is mine"));
}

TEST_CASE_METHOD(WithOwnBoard, "train --fit goes by a board's folder") {
  const auto tables_in = [&](int ram_bytes) {
    copy("microbit", {{"ram_bytes", ram_bytes}, {"emulator", nullptr}});
    return run(cli({"train", project_file("examples/data/iris.csv"), "--epochs", "0", "--fit",
                    folder, "--learner", "-o", "m", "--json"}))
        .number("tables");
  };
  CHECK(tables_in(4096) < tables_in(65536));
  CHECK_THAT(attempt(cli({"eval", "m", "m", "--on", folder})).errors, Contains("no emulator"));
}

TEST_CASE_METHOD(WithOwnBoard, "a fault in a board's folder is named") {
  using Json = nlohmann::json;
  const auto [board, key, value, message] =
      GENERATE(table<std::string, std::string, std::string, std::string>({
          {"pico", "ram_bytes", "null", "\"ram_bytes\" must be a whole number"},
          {"pico", "ram_bytes", "-1", "\"ram_bytes\" must be a whole number"},
          {"pico", "store_bytes", "2097152", "to 2097151"},
          {"pico", "flash_origin", "\"0x1 0\"", "such as \"0x08000000\""},
          {"pico", "toolchain", "\"rm\"", "one of arm-none-eabi"},
          {"pico", "uf2_family", "null", "\"uf2_family\" must be"},
          {"pico", "flash_command", "\"cp {bitstream}\"", "{bin} or {uf2}"},
          {"pico", "emulator", "3", "an object"},
          {"pico", "emulator", R"({"kind": "renode", "uart": "u"})", "has no board.repl"},
          {"icebreaker", "family", "\"gowin\"", "has no pins.cst"},
          {"icebreaker", "baud", "0", "\"baud\" must be"},
      }));
  CAPTURE(key, value);
  copy(board, {{key, Json::parse(value)}});
  const Outcome refused = attempt(cli({"build", "m", "--board", folder, "-o", "o"}));
  CHECK(refused.status == 2);
  CHECK_THAT(refused.errors, Contains(folder.substr(2)) && Contains(message));

  add({{folder + "/board.json", "{\n\"kind\": }"}});
  CHECK_THAT(attempt(cli({"build", "m", "--board", folder, "-o", "o"})).errors, Contains("line 2"));
}

TEST_CASE("a missing emulator is named, with where to get it") {
  const auto [board, remedy] = GENERATE(table<std::string, std::string>(
      {{"pico", "pip install rp2040py"}, {"microbit-v2", "renode-cli"}}));
  const Outcome refused = Sandbox().attempt(host::Command{"env", "PATH=/nowhere"} +
                                            cli({"eval", "m", "data", "--on", board}));
  CHECK_THAT(refused.errors, Contains(remedy) && Contains("apt install cmake"));
}

}  // namespace
}  // namespace polycirc::test
