#include <sys/stat.h>

#include "deploy/connection.hpp"
#include "deploy/emulation.hpp"
#include "deploy/firmware.hpp"
#include "host/deploy/src/flows/image_tools.hpp"
#include "model/target.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/targets.hpp"

namespace polycirc::test {
namespace {

using host::Command;
using host::DeviceClient;

std::vector<std::string> microcontrollers(bool under_qemu) {
  std::vector<std::string> names;
  for (const host::Board& board : host::all_boards()) {
    const auto* const mcu = std::get_if<host::Mcu>(&board.chip);
    if (mcu != nullptr && (mcu->emulator.value().kind == host::Emulator::Kind::qemu) == under_qemu)
      names.push_back(board.name);
  }
  return names;
}

/// Firmware that was built with all kinds takes wide tables over the line, and learns them.
void check_loads_wide_tables(DeviceClient& device) {
  for (const ModelRecipe& recipe :
       {ModelRecipe{.class_sizes = Numbers(11, 35),
       .fan_in = 3,
       .weight_bits = 3,
       .counter_bits = 5,
       .margin = 40},
        ModelRecipe{.class_sizes = Numbers(3, 5), .weight_bits = 2, .counter_bits = 3}}) {
    const StoredModel model = random_model(recipe);
    const host::Rows rows = probing_rows(*model, 10);
    const Numbers labels = random_labels(*model, 10);
    const auto reference = host::open_host(*model, true);
    device.load(model->bytes());
    for (std::size_t row = 0; row < labels.size(); ++row) {
      CHECK(device.learn(rows.view()[row], labels[row]).value().scores ==
            reference->run(rows.view().slice(row, 1), {&labels[row], 1}).scores);
    }
    CHECK(device.read_counters(model->counter_count()) == reference->counters());
  }
}

/// Builds a learner with the command line, and returns the files of its image.
host::FileSet check_image_is_bare(const StoredModel& model, const host::Board& board) {
  const Sandbox sandbox;
  model.save(sandbox.file("m"));
  const Outcome built = sandbox.run(
      cli({"build", "m", "--board", board.name, "--learner", "--all-kinds", "-o", ".", "--json"}));
  CHECK(built.number("flash_bytes") == Approx(sandbox.read("firmware.bin").size()).margin(4));
  CHECK(built.number("ram_bytes") > built.number("stack_bytes"));
  CHECK_THAT(sandbox.read("firmware.hex"), Contains(":00000001FF"));
  const std::string code =
      sandbox.run({std::get<host::Mcu>(board.chip).toolchain + "-objdump", "-d", "firmware.elf"})
          .output;
  REQUIRE(code.find("<firmware_main>:") != std::string::npos);
  // The last two are how Arm and RISC-V call for semihosting.
  for (const char* unwanted : {"malloc", "_sbrk", "<__aeabi_f", "<__aeabi_d", "sf3>", "df3>",
                               "\tbkpt", "zero,zero,0x1f"}) {
    CAPTURE(unwanted);
    CHECK(code.find(unwanted) == std::string::npos);
  }

  host::FileSet files;
  for (const auto& entry : std::filesystem::directory_iterator(sandbox.path()))
    files[entry.path().filename()] = host::read_file(entry);
  return files;
}

void check_learns(const std::string& board) {
  CAPTURE(board);
  const Outcome outcome = check_learns_the_hosts_file(Sandbox(), {"--on", board});
  CHECK(outcome.number("instructions_per_row") > 1000);
  CHECK(outcome.number("instructions_per_row") < 8000);
}

void check_keeps_through_reset(host::Channel& line, const DeviceClient::Patience& patience,
                               const std::function<void()>& press_reset) {
  const auto greet = [&] { return DeviceClient(line, patience); };
  DeviceClient device = greet();
  CHECK(device.store_status().slots == std::vector(2, link::SlotState::blank));
  const StoredModel model = random_model(
      {.class_sizes = {40, 40}, .fan_in = 5, .weight_bits = 2, .margin = 100, .seed = 2});
  const host::Rows rows = probing_rows(*model, 2);
  const std::uint32_t count = model->counter_count();
  device.load(model->bytes());
  device.learn(rows.view()[0], 0);
  device.save();
  const std::vector<std::int8_t> saved = device.read_counters(count);
  device.learn(rows.view()[1], 1);
  REQUIRE(device.read_counters(count) != saved);

  press_reset();
  for (int polls = 0; greet().greeting().next_lesson != 0; ++polls) REQUIRE(polls < 1000);
  DeviceClient restarted = greet();
  CHECK(restarted.greeting().structure_id == model->structure_id());
  CHECK(restarted.read_counters(count) == saved);
}

TEST_CASE("every microcontroller's image is bare, and speaks the protocol under QEMU", "[slow]") {
  const host::Board& board = host::board_named(GENERATE(from_range(microcontrollers(true))));
  CAPTURE(board.name);
  const StoredModel model = random_model({.fan_in = 4});
  const auto connection = host::Connection::emulated(board, check_image_is_bare(model, board));
  check_speaks_protocol(*model, connection->channel(), connection->patience());
  DeviceClient device(connection->channel(), connection->patience());
  if (!std::get<host::Mcu>(board.chip).emulator.value().programs_flash) {
    // The firmware has to notice.
    CHECK_THROWS_WITH(device.save(), Contains("did not keep"));
  } else {
    device.save();
    CHECK(device.store_status().sequence == 1);
    check_loads_wide_tables(device);
  }
}

TEST_CASE("learning on every microcontroller under QEMU writes the host's file", "[slow]") {
  check_learns(GENERATE(from_range(microcontrollers(true))));
}

TEST_CASE("in Renode and rp2040py, each board speaks the protocol and keeps its store",
          "[further]") {
  const host::Board& board = host::board_named(GENERATE(from_range(microcontrollers(false))));
  CAPTURE(board.name);
  const StoredModel model = random_model({.fan_in = 4});
  const auto chip = host::Emulation::start(board, check_image_is_bare(model, board));
  const DeviceClient::Patience patience = {.per_attempt = std::chrono::seconds(30),
                                           .first_attempts = 120};
  check_speaks_protocol(*model, *chip, patience);
  check_keeps_through_reset(*chip, patience, [&] { chip->press_reset(); });
  DeviceClient device(*chip, patience);
  check_loads_wide_tables(device);
}

TEST_CASE("learning in Renode and in rp2040py writes the host's file", "[further]") {
  check_learns(GENERATE("nucleo-f411re", "pico"));
}

TEST_CASE("the Pico's own ROM starts our UF2 file, and not one with a wrong checksum",
          "[further]") {
  const host::Board& board = host::board_named("pico");
  host::FileSet files = host::build_firmware(*random_model(), board, true, true).files;
  CHECK(DeviceClient(*host::Emulation::start(board, files), {.first_attempts = 120})
            .greeting()
            .classes == 3);
  constexpr std::size_t in_the_boot_stages_padding = 32 + 200;
  files.at("firmware.uf2").at(in_the_boot_stages_padding) ^= 1;
  CHECK_THROWS(DeviceClient(*host::Emulation::start(board, files), {.first_attempts = 12}));
}

TEST_CASE("no index or count is too narrow on a microcontroller, and no load is unaligned",
          "[slow]") {
  check_agrees_with_host(*random_model({.bits = 300, .class_sizes = {255, 256, 257}}),
                         {.name = "microbit"}, 60);
  check_agrees_with_host(*unanimous_model(), {.name = "microbit"}, 2);
  check_agrees_with_host(*random_model(slides_to_test().at(1)),
                         {.name = "microbit", .design = {.learner = true}}, 8);
  check_agrees_with_host(*many_class_model(), {.name = "hifive1"}, 4);
  check_agrees_with_host(*random_model({.features = std::vector(40'000, FeatureType::u8)}),
                         {.name = "mps2-an386"}, 1);
}

TEST_CASE("the emulated micro:bit keeps a loaded model and its saved state through a reset",
          "[slow]") {
  const Sandbox sandbox;
  host::Board board = host::board_named("microbit");
  REQUIRE(::mkfifo(sandbox.file("monitor.in").c_str(), 0600) == 0);
  REQUIRE(::mkfifo(sandbox.file("monitor.out").c_str(), 0600) == 0);
  Command& arguments = std::get<host::Mcu>(board.chip).emulator.value().arguments;
  arguments = arguments + Command{"-monitor", "pipe:" + sandbox.file("monitor")};
  const auto connection = host::Connection::emulated(
      board, host::build_firmware(*random_model(), board, true, true).files);
  check_keeps_through_reset(connection->channel(), connection->patience(), [&] {
    host::write_file(sandbox.file("monitor.in"), "system_reset\n");
  });
}

TEST_CASE("an image refuses a model with a kind of stage that its own lacks, and goes on",
          "[slow]") {
  const host::Board& board = host::board_named("microbit");
  const StoredModel model = random_model();
  const auto connection =
      host::Connection::emulated(board, host::build_firmware(*model, board, true).files);
  DeviceClient device(connection->channel(), connection->patience());
  for (const ModelRecipe& other : {ModelRecipe{.weight_bits = 2}, slides_to_test().at(0),
                                   ModelRecipe{.head = RandomHead::decision}})
    CHECK_THROWS_WITH(device.load(random_model(other)->bytes()), Contains("this firmware lacks"));
  const host::Rows rows = probing_rows(*model, 1);
  CHECK(device.classify(rows.view()[0]).scores ==
        host::open_host(*model, false)->run(rows.view(), {}).scores);
  CHECK_NOTHROW(device.load(random_model({.fan_in = 3})->bytes()));
}

TEST_CASE("train --fit makes a smaller model, which then builds", "[slow]") {
  const Command board = GENERATE(Command{"microbit", "--learner"}, Command{"hifive1"});
  const Sandbox sandbox;
  const Outcome trained =
      sandbox.run(cli({"train", project_file("examples/data/digits-train.csv"), "--epochs", "0",
                       "--tables", "30000", "--json", "-o", "m", "--fit"}) +
                  board);
  CHECK(trained.number("tables") >= 300);
  CHECK((trained.number("tables") < 400) == (board[0] == "microbit"));
  CHECK_NOTHROW(sandbox.run(cli({"build", "m", "-o", "out", "--board"}) + board));
}

TEST_CASE("a model that a microcontroller cannot hold is refused with the numbers") {
  const host::Board& board = *host::find_board("microbit");
  CHECK_THROWS_WITH(
      host::build_firmware(*random_model({.class_sizes = {10'000, 10'000}}), board, false),
      Contains("of flash") && Contains("microbit has 163,840") && Contains("--tables"));
  CHECK_THROWS_WITH(host::build_firmware(*random_model({.class_sizes = {300, 300}}), board, true),
                    Contains("of RAM") && Contains("microbit has 16,384"));
}

TEST_CASE("the stack's bound is the deepest chain of calls, and is refused when it has none") {
  const auto node = [](const std::string& name, const std::string& size) {
    return "node: { title: \"" + name + R"(" label: "f()\nf.cpp:1:1\n)" + size + "\" }\n";
  };
  const auto edge = [](const std::string& from, const std::string& to) {
    return "edge: { sourcename: \"" + from + "\" targetname: \"" + to + "\" }\n";
  };
  const std::string graph = node("a", "8 bytes (static)") + node("b", "100 bytes (static)") +
                            node("c", "16 bytes (static)") + edge("a", "c") + edge("a", "b") +
                            edge("b", "c");
  const auto bound_with = [&](const std::string& more) {
    return host::stack_bound(std::vector{graph, more}, "a");
  };
  CHECK(bound_with("") == 124);
  CHECK(host::stack_bound(std::vector{graph}, "a", std::vector<std::string>{"b"}) == 24);
  const std::string weak = edge("c", "f.cpp:_Z1w") + node("f.cpp:_Z1w", "8 bytes (static)");
  CHECK(bound_with(weak) == 132);
  CHECK(bound_with(weak + node("_Z1w", "40 bytes (static)")) == 164);
  // Room for an argument that came partly in registers. The same after a push is in the frame.
  const std::string code =
      "00 <b>:\n 0:\tb082\tsub\tsp, #8\n 2:\tb510\tpush\t{r4, lr}\n\n"
      "04 <c>:\n 4:\tb510\tpush\t{r4, lr}\n 6:\tb082\tsub\tsp, #8\n";
  CHECK(host::stack_bound(std::vector{graph}, "a", {}, code) == 132);
  CHECK_THROWS(bound_with(edge("c", "a")));
  CHECK_THROWS(bound_with(edge("c", "__indirect_call")));
  CHECK_THROWS(bound_with(edge("c", "d") + node("d", "8 bytes (dynamic)")));
}

}  // namespace
}  // namespace polycirc::test
