#include "tests/support/targets.hpp"

#include "model/lockstep.hpp"
#include "model/target.hpp"
#include "stages/answers.hpp"
#include "tests/support/checks.hpp"

namespace polycirc::test {
namespace {

using link::Command;

Bytes framed(const Bytes& message) {
  Bytes line;
  link::FrameWriter frame([&line](std::uint8_t byte) { line.push_back(byte); });
  frame.bytes(message);
  frame.finish();
  return line;
}

Bytes with_row(Bytes head, Row row) {
  for (const std::uint8_t byte : row) head.push_back(byte);
  return head;
}

void check_refusals(host::DeviceClient& device, Row row) {
  const auto outcome = [&](Command command, const Bytes& fields) {
    return static_cast<int>(device.exchange(command, fields).outcome);
  };
  const auto code = [](link::Outcome expected) { return static_cast<int>(expected); };
  CHECK(outcome(Command{0x7F}, {}) == code(link::Outcome::unknown_command));
  CHECK(outcome(Command::hello, {0}) == code(link::Outcome::wrong_length));
  CHECK(outcome(Command::classify, with_row({0}, row)) == code(link::Outcome::wrong_length));
  CHECK(outcome(Command::learn, {}) == code(link::Outcome::wrong_length));
  CHECK(outcome(Command::learn, with_row({0, 0, 0, 1}, row)) == code(link::Outcome::out_of_range));
  CHECK(outcome(Command::learn, with_row({9, 0, 0, 0}, row)) == code(link::Outcome::wrong_lesson));
  CHECK(outcome(Command::read_counters, {0, 0, 0, 0}) == code(link::Outcome::wrong_length));
  CHECK(outcome(Command::read_counters, {0, 0, 0, 0, 0}) == code(link::Outcome::out_of_range));
  CHECK(outcome(Command::read_counters, {0, 0, 0, 0, 65}) == code(link::Outcome::out_of_range));
  CHECK(outcome(Command::read_counters, {255, 255, 255, 255, 2}) ==
        code(link::Outcome::out_of_range));
  CHECK(outcome(Command::write_counters, {0, 0, 0, 0}) == code(link::Outcome::wrong_length));
  CHECK(outcome(Command::write_counters, {0, 0, 0, 1, 5}) == code(link::Outcome::out_of_range));
}

/// None of this may get a reply or teach anything, and the request after it must be served.
std::vector<Bytes> line_faults(const Bytes& lesson) {
  const Bytes whole = framed(lesson);
  Bytes flipped = whole;
  flipped[5] ^= 0x10U;
  Bytes noise(300);
  Random random(1);
  for (std::uint8_t& byte : noise) byte = static_cast<std::uint8_t>(random.next());
  Bytes dangling_escape = whole;
  dangling_escape.back() = link::escape;
  return {noise,
          flipped,
          Bytes(whole.begin(), whole.end() - 3),
          dangling_escape,
          framed({1}),
          framed(with_row(lesson, Bytes(200, 1))),
          framed({0x81, 0, 0})};
}

}  // namespace

void check_agrees_with_host(const Model& model, const host::TargetOptions& options,
                            std::size_t rows) {
  const host::Rows probes = probing_rows(model, rows);
  host::Lockstep lockstep(model, options.design.learner, options.name,
                          host::open_target(model, options));
  std::size_t answered = 0;
  if (options.design.learner) {
    const auto learnt = lockstep.learn(probes.view(), random_labels(model, rows), 2, 1);
    CHECK(learnt != host::open_host(model, true)->counters());
  }
  lockstep.classify(probes.view(), [&](std::size_t /*first_row*/, const host::Answers& answers) {
    answered += answers.classes.size();
  });
  CHECK(answered == rows);
  CHECK_NOTHROW(lockstep.require_agreement());
  CHECK(lockstep.cost().total > 0);
}

Outcome check_learns_the_hosts_file(const Sandbox& sandbox, const host::Command& flags) {
  const std::string iris = project_file("examples/data/iris.csv");
  sandbox.run(cli({"train", iris, "-o", "m", "--epochs", "0", "--tables", "21", "--fan-in", "4",
                   "--counter-bits", "3"}));
  sandbox.run(cli({"learn", "m", iris, "--seed", "5", "-o", "host"}));
  Outcome outcome =
      sandbox.run(cli({"learn", "m", iris, "--seed", "5", "-o", "chip", "--json"}) + flags);
  CHECK(sandbox.read("chip") == sandbox.read("host"));
  CHECK(sandbox.read("chip") != sandbox.read("m"));
  CHECK(outcome.number("mismatches") == 0);
  return outcome;
}

StoredModel unanimous_model() {
  return random_model({.class_sizes = {255, 256, 257, 257}, .fan_in = 2, .unanimous = true});
}

StoredModel many_class_model() {
  return random_model({.features = std::vector(257, FeatureType::i8),
                       .bits = 257,
                       .class_sizes = Numbers(300, 3),
                       .fan_in = 2});
}

void check_speaks_protocol(const Model& model, host::Channel& line,
                           const host::DeviceClient::Patience& patience) {
  host::DeviceClient device(line, patience);
  CHECK(device.greeting().structure_id == model.structure_id());
  CHECK(device.greeting().classes == model.class_count());
  CHECK(device.greeting().row_bytes == model.row_bytes());
  CHECK(device.greeting().counter_bits == model.learning_state()->format.bits());
  CHECK(device.greeting().margin == model.learning_state()->margin);
  CHECK(device.greeting().head_starts_id == model.learning_state()->head_starts_id());

  // These two bytes have to be escaped on the line.
  host::Rows rows = probing_rows(model, 1);
  rows.bytes.front() = link::delimiter;
  rows.bytes.back() = link::escape;
  const Row row = rows.view()[0];
  check_refusals(device, row);

  const auto reference = host::open_host(model, true);
  const std::uint32_t wrong = reference->run(rows.view(), {}).classes[0] == 0 ? 1 : 0;
  const Bytes lesson = with_row({0, 0, static_cast<std::uint8_t>(wrong), 0}, row);
  for (const Bytes& fault : line_faults(with_row({0x03, 0x55}, lesson))) {
    line.send(fault, patience.per_attempt);
    const host::DeviceClient::Reply reply = device.exchange(Command::classify, row);
    CHECK((reply.outcome == link::Outcome::ok && !reply.after_repeat));
  }

  CHECK(device.lesson_status().meaning_id == host::meaning_id(model));
  CHECK(device.lesson_status().lessons == link::Lessons::none);
  CHECK(device.learn(row, wrong).value().scores ==
        reference->run(rows.view(), Numbers{wrong}).scores);
  CHECK(device.lesson_status().lessons == link::Lessons::only_here);
  CHECK(device.exchange(Command::learn, lesson).outcome == link::Outcome::wrong_lesson);
  const std::uint32_t count = model.counter_count();
  CHECK(device.read_counters(count) == reference->counters());

  // Every byte value travels, and each saturates to the counters' width.
  std::vector<std::int8_t> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<std::int8_t>(i);
  device.write_counters(values);
  const StoredModel loaded = host::with_counters(model, values);
  CHECK(device.read_counters(count) == host::open_host(*loaded, true)->counters());
  CHECK(device.classify(row).scores ==
        host::open_host(*loaded, false)->run(rows.view(), {}).scores);
}

}  // namespace polycirc::test
