#include "deploy/firmware.hpp"
#include "model/target.hpp"
#include "tests/firmware/pseudo_terminal.hpp"
#include "tests/firmware/simulated_board.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/targets.hpp"

namespace polycirc::test {
namespace {

using host::Command;
using host::DeviceClient;

TEST_CASE("the firmware speaks the serial protocol, in exactly the RAM that it asks for") {
  const StoredModel model = random_model({.fan_in = 4, .counter_bits = GENERATE(3U, 8U)});
  const firmware::Workspace room(*model, true);
  SimulatedBoard board(host::device_model(*model, true)->bytes(), room.scratch_bytes,
                       room.lasting_bytes);
  check_speaks_protocol(*model, board, {});
}

TEST_CASE(
    "the firmware answers and learns with every head and slide, and keeps it through a power cut") {
  const StoredModel model =
      random_model(GENERATE(from_range(heads_to_test()), from_range(slides_to_test())));
  const firmware::Workspace room(*model, true);
  SimulatedBoard board(host::device_model(*model, true)->bytes(), room.scratch_bytes,
                       room.lasting_bytes);
  const host::Rows rows = probing_rows(*model, 40);
  const Numbers labels = random_labels(*model, 40);
  const auto reference = host::open_host(*model, true);
  for (std::size_t row = 0; row < labels.size(); ++row) {
    DeviceClient device(board, {});
    const auto answer = device.learn(rows.view()[row], labels[row]).value();
    const host::Answers expected = reference->run(rows.view().slice(row, 1), {&labels[row], 1});
    REQUIRE((answer.class_index == expected.classes[0] && answer.scores == expected.scores));
    if (row % 7 != 0) continue;
    device.save();
    board.restart();
  }
  CHECK(DeviceClient(board, {}).read_counters(model->counter_count()) == reference->counters());
}

TEST_CASE("a frame on the line is the one that the manual shows") {
  const StoredModel model = random_model();
  SimulatedBoard board(model->bytes());
  Bytes first;
  board.to_board = [&](const Bytes& bytes) { first = bytes; };
  const DeviceClient device(board, {});
  CHECK(first == Bytes{0xC0, 0x01, 0x01, 0x28, 0x13, 0xC5, 0x2F, 0xC0});
}

TEST_CASE("on a line that drops, cuts, garbles and repeats frames, each row is learnt once") {
  const StoredModel model = random_model({.counter_bits = 8, .margin = 100});
  SimulatedBoard board(model->bytes());
  Random random(1);
  board.to_board = board.to_host = [&random](Bytes& bytes) {
    const std::uint32_t place = random.below(static_cast<std::uint32_t>(bytes.size()));
    const Bytes copy = bytes;
    switch (random.below(12)) {
      case 0: bytes.clear(); break;
      case 1: bytes.resize(place); break;
      case 2: bytes[place] ^= static_cast<std::uint8_t>(1U << random.below(8)); break;
      case 3: bytes.insert(bytes.end(), copy.begin(), copy.end()); break;
      default: break;
    }
  };

  DeviceClient device(board, {.attempts = 30});
  const host::Rows rows = probing_rows(*model, 300);
  const Numbers labels = random_labels(*model, 300);
  int lost_answers = 0;
  for (std::size_t row = 0; row < 300; ++row) {
    if (!device.learn(rows.view()[row], labels[row])) ++lost_answers;
  }
  const auto reference = host::open_host(*model, true);
  reference->run(rows.view(), labels);
  CHECK(device.read_counters(model->counter_count()) == reference->counters());
  CHECK(lost_answers > 20);

  const StoredModel next = random_model({.seed = 2});
  for (int repeat = 0; repeat < 10; ++repeat) {
    device.load(next->bytes());
    device.save();
  }
  CHECK(device.greeting().structure_id == next->structure_id());
}

TEST_CASE("a device that is silent, or restarts while it learns, is a failure") {
  const StoredModel model = random_model();
  const host::Rows rows = probing_rows(*model, 1);
  SimulatedBoard board(model->bytes());
  DeviceClient device(board, {});
  device.learn(rows.view()[0], 0);
  board.restart();
  CHECK_THROWS_WITH(device.learn(rows.view()[0], 0), Contains("restarted"));
  board.to_host = [](Bytes& bytes) { bytes.clear(); };
  CHECK_THROWS_WITH(device.classify(rows.view()[0]), Contains("timed out"));
}

TEST_CASE("a device whose model is damaged or too large says that it has none") {
  const StoredModel model = random_model();
  Bytes bytes = to_vector(model->bytes());
  const bool damaged = GENERATE(false, true);
  if (damaged) bytes[100] ^= 1U;
  const firmware::Workspace room(*model, /*learns=*/false);
  SimulatedBoard board(bytes, 80, damaged ? 4096 : room.scratch_bytes + room.lasting_bytes);
  DeviceClient device(board, {});
  CHECK(device.greeting().classes == 0);
  CHECK_THROWS_WITH(device.classify({}), Contains("no sound model"));
  device.load(host::device_model(*model, false)->bytes());
  CHECK(device.greeting().classes == 3);
}

TEST_CASE("a device learns with a model's head starts as the host does, and greets with their id") {
  const StoredModel model = random_model({.head_starts = {4, 0, 2}});
  const host::Rows rows = probing_rows(*model, 50);
  const Numbers labels = random_labels(*model, 50);
  const auto learnt_on_host = [&](const StoredModel& start) {
    const auto reference = host::open_host(*start, true);
    reference->run(rows.view(), labels);
    return reference->counters();
  };
  REQUIRE(learnt_on_host(model) != learnt_on_host(random_model()));

  SimulatedBoard board(host::device_model(*model, true)->bytes());
  DeviceClient device(board, {});
  CHECK(device.greeting().can(link::Greeting::balances));
  CHECK(device.greeting().head_starts_id == model->learning_state()->head_starts_id());
  for (std::size_t row = 0; row < 50; ++row) device.learn(rows.view()[row], labels[row]);
  CHECK(device.read_counters(model->counter_count()) == learnt_on_host(model));

  device.load(random_model()->bytes());
  CHECK(!device.greeting().can(link::Greeting::balances));
  CHECK(device.exchange(link::Command::hello, {}).fields.size() == 19);
}

TEST_CASE("learn --port refuses a device whose head starts are not the model's") {
  const std::string iris = project_file("examples/data/iris.csv");
  const Sandbox sandbox;
  sandbox.run(cli({"train", iris, "-o", "m", "--epochs", "0", "--tables", "30"}));
  const StoredModel trained = StoredModel::load(sandbox.file("m"));
  const auto with = [&](const Numbers& head_starts) {
    LearningState state = trained->learning_state().value();
    state.head_starts = head_starts;
    return StoredModel(*trained, {.learning_state = state});
  };
  const Numbers on_device = GENERATE(Numbers{}, Numbers{1, 0, 2});
  const Numbers in_file = GENERATE(Numbers{}, Numbers{1, 0, 2}, Numbers{2, 0, 1});
  with(in_file).save(sandbox.file("file"));
  SimulatedBoard board(with(on_device)->bytes());
  const PseudoTerminal port(board);
  const Outcome outcome = sandbox.attempt(
      cli({"learn", "file", iris, "-o", "out", "--on", "microbit", "--port", port.path()}));
  CHECK(outcome.status == (on_device == in_file ? 0 : 2));
  if (on_device != in_file) CHECK_THAT(outcome.errors, Contains("balances the classes"));
}

TEST_CASE("the CLI drives a device through a serial port") {
  const std::string iris = project_file("examples/data/iris.csv");
  const Sandbox sandbox;
  sandbox.run(cli({"train", iris, "-o", "m", "--epochs", "0", "--tables", "30"}));
  sandbox.run(cli({"train", iris, "-o", "other", "--epochs", "0", "--tables", "33"}));
  sandbox.run(cli({"learn", "m", iris, "-o", "host"}));
  SimulatedBoard board(StoredModel::load(sandbox.file("m"))->bytes());
  const PseudoTerminal port(board);
  const Command on_port = {"--on", "microbit", "--port", port.path(), "--json"};

  CHECK(sandbox.run(cli({"eval", "m", iris}) + on_port).number("mismatches") == 0);
  sandbox.run(cli({"learn", "m", iris, "-o", "first"}) + on_port);
  CHECK(sandbox.read("first") == sandbox.read("host"));

  sandbox.run(cli({"device", "save"}) + on_port);
  sandbox.run(cli({"device", "read", "m", "-o", "read back"}) + on_port);
  CHECK(sandbox.read("read back") == sandbox.read("host"));
  CHECK(sandbox.run(cli({"device", "status"}) + on_port).json("slots") == R"(["valid","blank"])");

  const Outcome stale = sandbox.attempt(cli({"eval", "m", iris}) + on_port);
  CHECK(stale.status == 1);
  CHECK(stale.number("mismatches") > 0);
  CHECK_THAT(stale.errors, Contains("microbit disagrees with the host"));
  const Outcome wrong = sandbox.attempt(cli({"eval", "other", iris}) + on_port);
  CHECK(wrong.status == 2);
  CHECK_THAT(wrong.errors, Contains("runs another model"));
  sandbox.run(cli({"device", "load", "other"}) + on_port);
  CHECK(sandbox.run(cli({"eval", "other", iris}) + on_port).number("mismatches") == 0);
}

}  // namespace
}  // namespace polycirc::test
