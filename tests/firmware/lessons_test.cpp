// What a device has learnt is neither wiped nor given to another model.

#include <sstream>

#include "deploy/device_client.hpp"
#include "deploy/firmware.hpp"
#include "tests/firmware/pseudo_terminal.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

struct WithPupil : Sandbox {
  WithPupil() {
    train("m", "setosa,versicolor,virginica");
    board.emplace(built_in("m"));
  }

  void train(const std::string& name, const std::string& classes) const {
    run(cli({"train", iris, "-o", name, "--epochs", "0", "--tables", "12", "--classes", classes}));
  }
  [[nodiscard]] Bytes built_in(const std::string& name) const {
    return to_vector(host::device_model(*StoredModel::load(file(name)), true)->bytes());
  }
  [[nodiscard]] Outcome on_board(const host::Command& command) {
    const PseudoTerminal port(*board);
    return attempt(cli(command + host::Command{"--on", "microbit", "--port", port.path()}));
  }
  [[nodiscard]] Outcome learn(const std::string& model, const host::Command& more = {}) {
    return on_board(host::Command{"learn", model, iris, "--rows", "20", "-o", "out"} + more);
  }
  [[nodiscard]] std::vector<std::int8_t> counters() {
    return host::DeviceClient(*board, {})
        .read_counters(StoredModel::load(file("m"))->counter_count());
  }
  /// As a program in the field would, and then the power is cut.
  void teach_and_save() {
    const StoredModel model = StoredModel::load(file("m"));
    const host::Rows rows = probing_rows(*model, 9);
    host::DeviceClient device(*board, {});
    for (std::uint32_t row = 0; row < 9; ++row) device.learn(rows.view()[row], row % 3);
    device.save();
    board->restart();
  }
  /// Runs the command that a refusal suggests, with this port in place of the one that has closed.
  void follow(const Outcome& refusal) {
    const std::size_t start = refusal.errors.find("`polycirc ");
    REQUIRE(start != std::string::npos);
    std::istringstream words(refusal.errors.substr(start + 10));
    host::Command command;
    for (std::string word; words >> word && word != "--on";)
      command.push_back(word == "MODEL" ? "m" : word);
    REQUIRE(on_board(command).status == 0);
  }

  const std::string iris = project_file("examples/data/iris.csv");
  std::optional<SimulatedBoard> board;
};

TEST_CASE_METHOD(WithPupil, "learn --port keeps lessons that the file lacks") {
  teach_and_save();
  const std::vector<std::int8_t> taught = counters();
  CHECK(learn("m", {"--from-scratch"}).status == 2);
  const Outcome refusal = learn("m");
  CHECK(refusal.status == 2);
  CHECK((counters() == taught && !has("out")));

  follow(refusal);
  CHECK(learn("from-device.pcirc", {"--epochs", "0"}).status == 0);
  CHECK(counters() == taught);
  CHECK_THAT(learn("m").errors, Contains("-o from-device-2.pcirc"));
  CHECK(learn("m", {"--discard-lessons"}).status == 0);
  CHECK(counters() != taught);
}

TEST_CASE_METHOD(WithPupil, "lessons count as copied only once their file is written") {
  // The file's folder goes while the device is learning.
  create_directory(path() / "gone");
  std::size_t requests = 0;
  board->to_board = [&](Bytes& /*bytes*/) {
    if (++requests == 15)
      std::filesystem::rename(path() / "gone", path() / "moved"), add({{"gone", ""}});
  };
  CHECK(on_board({"learn", "m", iris, "--rows", "20", "-o", "gone/out"}).status != 0);
  CHECK(host::DeviceClient(*board, {}).lesson_status().lessons == link::Lessons::only_here);
}

TEST_CASE_METHOD(WithPupil, "a port that takes only short bursts is sent nothing longer") {
  const std::size_t burst = GENERATE(0U, host::board_named("nrf52840-dk").burst_bytes);
  const std::vector<std::int8_t> wanted(counters().size(), 3);
  std::size_t longest = 0;
  board->to_board = [&](Bytes& bytes) { longest = std::max(longest, bytes.size()); };
  host::DeviceClient(*board, {.burst_bytes = burst}).write_counters(wanted);
  CHECK((longest <= 64) == (burst != 0));
  CHECK(counters() == wanted);
}

TEST_CASE_METHOD(WithPupil, "a device with no lessons takes a file that has learnt more") {
  run(cli({"learn", "m", iris, "-o", "ahead"}));
  for (const char* name : {"ahead", "m"}) CHECK(on_board({"device", "load", name}).status == 0);
  CHECK(learn("ahead").status == 0);
}

TEST_CASE_METHOD(WithPupil, "a device that cannot say whether it has lessons keeps them too") {
  teach_and_save();
  // The command becomes one that no firmware knows, and its reply is turned back.
  const auto swap = [](std::uint8_t from, std::uint8_t to) {
    return [=](Bytes& bytes) {
      Bytes buffer(bytes.size());
      link::FrameReader reader(buffer);
      Bytes message;
      for (const std::uint8_t byte : bytes) {
        if (const auto found = reader.push(byte)) message = to_vector(*found);
      }
      if (message.empty() || message[0] != from) return;
      message[0] = to;
      bytes.clear();
      link::FrameWriter writer([&bytes](std::uint8_t byte) { bytes.push_back(byte); });
      writer.bytes(message);
      writer.finish();
    };
  };
  board->to_board = swap(0x10, 0x7F);
  board->to_host = swap(0xFF, 0x90);
  REQUIRE(host::DeviceClient(*board, {}).lesson_status().is_guess);
  const Outcome refusal = learn("m");
  CHECK(refusal.status == 2);
  follow(refusal);
  CHECK(learn("from-device.pcirc").status == 0);
}

TEST_CASE_METHOD(WithPupil, "device load waits until the lessons have been read") {
  train("other", "setosa,versicolor,virginica,hybrid");
  const std::string model = GENERATE("m", "other");
  teach_and_save();
  const std::vector<std::int8_t> taught = counters();
  const Outcome refusal = on_board({"device", "load", model});
  CHECK(refusal.status == 2);
  CHECK(counters() == taught);
  follow(refusal);
  CHECK(on_board({"device", "load", model}).status == 0);
  CHECK(counters() != taught);
}

TEST_CASE_METHOD(WithPupil, "lessons do not pass to a model whose classes have another order") {
  train("turned", "virginica,setosa,versicolor");
  REQUIRE(StoredModel::load(file("turned"))->structure_id() ==
          StoredModel::load(file("m"))->structure_id());
  const std::vector<std::int8_t> untaught = counters();
  teach_and_save();
  CHECK_THAT(on_board({"device", "read", "turned", "-o", "out"}).errors, Contains("another order"));
  CHECK_THAT(learn("turned").errors, Contains("another order"));
  board->reflash(built_in("turned"));
  CHECK(counters() == untaught);
}

TEST_CASE_METHOD(WithPupil, "new firmware keeps what firmware with no meaning id stored") {
  const StoredModel model = StoredModel::load(file("m"));
  board->reflash(
      StoredModel(*model, {.learning_state = model->learning_state(), .strip = true})->bytes());
  const std::vector<std::int8_t> untaught = counters();
  teach_and_save();
  const std::vector<std::int8_t> taught = counters();
  REQUIRE(taught != untaught);
  board->reflash(built_in("m"));
  CHECK(counters() == taught);
}

}  // namespace
}  // namespace polycirc::test
