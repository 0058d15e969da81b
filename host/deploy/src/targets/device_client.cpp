#include "deploy/device_client.hpp"

#include <algorithm>

#include "polycirc/limits.hpp"
#include "support/error.hpp"
#include "support/progress.hpp"

namespace polycirc::host {
namespace {

constexpr std::size_t answer_bytes(std::size_t results) {
  return 4 + 2 * (results + 1);
}

std::size_t results_of(const link::Greeting& device) {
  return std::size_t{device.classes} * (device.can(link::Greeting::gives_probabilities) ? 2 : 1);
}

/// A 32-bit argument and some data, which is the shape of most requests.
template <class Bytes>
std::vector<std::uint8_t> with_argument(std::uint32_t argument, const Bytes& data) {
  std::vector<std::uint8_t> fields;
  for (int shift = 0; shift < 32; shift += 8) {
    fields.push_back(static_cast<std::uint8_t>(argument >> shift));
  }
  for (const auto byte : data) fields.push_back(static_cast<std::uint8_t>(byte));
  return fields;
}

}  // namespace

DeviceClient::DeviceClient(Channel& channel, const Patience& patience)
    : Requester(channel, patience, answer_bytes(std::size_t{2} * limits::classes)) {
  expect_replies_of(link::max_chunk);
  read_greeting(first_exchange(link::Command::hello));
}

void DeviceClient::read_greeting(const Reply& reply) {
  std::size_t size = 0;
  link::FieldReader fields(reply.fields);
  greeting_.for_each_field([&]<class Field>(Field& field) {
    field = static_cast<Field>(fields.integer(sizeof(Field)));
    size += sizeof(Field);
  });
  expect_ok(reply, size);
  expect_replies_of(std::max(link::max_chunk, answer_bytes(results_of(greeting_)) + 4));
  if (greeting_.version != link::protocol_version) {
    throw Failure("{} speaks version {} of the protocol. Upgrade polycirc.", name(),
                  greeting_.version);
  }
}

DeviceClient::Answer DeviceClient::read_answer(const Reply& reply, bool has_taken) const {
  expect_ok(reply, answer_bytes(results_of(greeting_)) + (has_taken ? 4 : 0));
  link::FieldReader fields(reply.fields);
  Answer answer{.ticks = fields.integer(4), .class_index = fields.integer(2), .scores = {}};
  while (answer.scores.size() < results_of(greeting_)) answer.scores.push_back(fields.integer(2));
  if (has_taken) answer.taken = fields.integer(4);
  return answer;
}

DeviceClient::Answer DeviceClient::classify(Row row) {
  return read_answer(exchange(link::Command::classify, row));
}

std::optional<DeviceClient::Answer> DeviceClient::push(Row samples, std::uint32_t position,
                                                       bool ends) {
  const Reply reply = exchange(
      link::Command::push, with_argument(position | (ends ? link::ends_recording : 0), samples));
  if (reply.outcome == link::Outcome::out_of_range && reply.after_repeat) return std::nullopt;
  return read_answer(reply);
}

std::optional<DeviceClient::Answer> DeviceClient::listen(Row samples, std::uint32_t position) {
  const Reply reply = exchange(link::Command::push, with_argument(position, samples));
  if (reply.outcome == link::Outcome::out_of_range && reply.after_repeat)
    throw Failure(
        "a reply from {} was lost, and perhaps an event with it. Check the cable, and run this "
        "again.",
        name());
  if (reply.outcome == link::Outcome::ok && reply.fields.empty()) return std::nullopt;
  return read_answer(reply, /*has_taken=*/true);
}

std::optional<DeviceClient::Answer> DeviceClient::learn(Row row, std::uint32_t label) {
  const Reply reply =
      exchange(link::Command::learn, with_argument(greeting_.next_lesson | label << 16, row));
  const std::uint16_t following = ++greeting_.next_lesson;
  if (reply.outcome == link::Outcome::wrong_lesson && reply.after_repeat) {
    read_greeting(exchange(link::Command::hello, {}));
    if (greeting_.next_lesson == following) return std::nullopt;
  }
  return read_answer(reply);
}

std::vector<std::int8_t> DeviceClient::read_counters(std::uint32_t count) {
  std::vector<std::int8_t> counters;
  while (counters.size() < count) {
    const std::size_t chunk = std::min(link::max_chunk, count - counters.size());
    const Reply reply =
        exchange(link::Command::read_counters,
                 with_argument(static_cast<std::uint32_t>(counters.size()), std::vector{chunk}));
    expect_ok(reply, chunk);
    std::copy_n(reply.fields.begin(), chunk, std::back_inserter(counters));
  }
  return counters;
}

void DeviceClient::write_chunks(link::Command command, std::span<const std::uint8_t> bytes) {
  Progress progress("sending", bytes.size());
  for (std::size_t first = 0; first < bytes.size(); first += link::max_chunk) {
    progress.update(first);
    const auto chunk = bytes.subspan(first, std::min(link::max_chunk, bytes.size() - first));
    expect_ok(exchange(command, with_argument(static_cast<std::uint32_t>(first), chunk)), 0);
  }
}

void DeviceClient::write_counters(std::span<const std::int8_t> counters) {
  write_chunks(link::Command::write_counters,
               std::vector<std::uint8_t>(counters.begin(), counters.end()));
}

DeviceClient::LessonStatus DeviceClient::lesson_status() {
  if (!greeting_.can(link::Greeting::learns)) return {};
  const Reply reply = exchange(link::Command::lesson_status, {});
  if (reply.outcome == link::Outcome::unknown_command) {
    const bool is_used = greeting_.next_lesson != 0 ||
                         (greeting_.can(link::Greeting::stores) && store_status().sequence != 0);
    return {.lessons = is_used ? link::Lessons::only_here : link::Lessons::none, .is_guess = true};
  }
  expect_ok(reply, 5);
  return {.meaning_id = link::FieldReader(reply.fields).integer(4),
          .lessons = link::Lessons{reply.fields[4]}};
}

void DeviceClient::mark_copied() {
  if (!greeting_.can(link::Greeting::stores)) return;
  const Reply reply = exchange(link::Command::mark_copied, {});
  if (reply.outcome != link::Outcome::unknown_command) expect_ok(reply, 0);
}

void DeviceClient::save() {
  expect_ok(exchange(link::Command::save, {}), 0);
}

void DeviceClient::load(std::span<const std::uint8_t> model) {
  expect_ok(exchange(link::Command::begin_load,
                     with_argument(static_cast<std::uint32_t>(model.size()), Row{})),
            0);
  write_chunks(link::Command::continue_load, model);
  expect_ok(exchange(link::Command::finish_load, model.last(link::checksum_bytes)), 0);
  read_greeting(exchange(link::Command::hello, {}));
}

DeviceClient::StoreStatus DeviceClient::store_status() {
  const Reply reply = exchange(link::Command::store_status, {});
  expect_ok(reply, 6);
  return {link::FieldReader(reply.fields).integer(4),
          {link::SlotState{reply.fields[4]}, link::SlotState{reply.fields[5]}}};
}

}  // namespace polycirc::host
