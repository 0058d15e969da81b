#include "host/targets/device_client.hpp"

#include <algorithm>

#include "host/support/error.hpp"
#include "host/support/progress.hpp"
#include "polycirc/limits.hpp"

namespace polycirc::host {
namespace {

using link::Command;
using link::Outcome;

constexpr std::size_t answer_bytes(std::size_t classes) {
  return 4 + 2 * (classes + 1);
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

std::string_view explain(Outcome outcome) {
  switch (outcome) {
    case Outcome::ok: return "its reply has the wrong length";
    case Outcome::unknown_command: return "it was not built for that command";
    case Outcome::wrong_length: return "the request has the wrong length";
    case Outcome::no_model: return "it has no sound model";
    case Outcome::out_of_range: return "a value in the request is out of range";
    case Outcome::wrong_lesson: return "it lost count of the rows, so it must have restarted";
    case Outcome::too_large: return "it has no room for that. Train with --fit";
    case Outcome::bad_model: return "the model did not arrive whole. Load it again";
    case Outcome::flash_failed: return "its flash did not keep what was written";
  }
  return "it gave an outcome that this release does not know";
}

}  // namespace

DeviceClient::DeviceClient(Channel& channel, const Patience& patience)
    : channel_(channel),
      patience_(patience),
      buffer_(link::reply_header_bytes + answer_bytes(limits::classes) + link::checksum_bytes),
      frames_(buffer_) {
  read_greeting(exchange(Command::hello, {}, patience.per_first_attempt, patience.first_attempts));
}

DeviceClient::Reply DeviceClient::exchange(Command command, std::span<const std::uint8_t> fields) {
  const std::size_t most_bytes = 2 * (fields.size() + answer_bytes(greeting_.classes));
  // Erasing flash takes seconds, and so does checking a large model on a slow processor.
  const Duration flash_time =
      std::chrono::seconds(command >= Command::save && command != Command::continue_load ? 15 : 0);
  return exchange(command, fields,
                  flash_time + patience_.per_attempt +
                      patience_.per_byte_thousand * static_cast<Duration::rep>(most_bytes) / 1000,
                  patience_.attempts);
}

DeviceClient::Reply DeviceClient::exchange(Command command, std::span<const std::uint8_t> fields,
                                           Duration per_attempt, unsigned attempts) {
  std::vector<std::uint8_t> line;
  link::FrameWriter frame([&line](std::uint8_t byte) { line.push_back(byte); });
  frame.byte(static_cast<std::uint8_t>(command));
  frame.byte(++tag_);
  frame.bytes(fields);
  frame.finish();

  for (unsigned attempt = 0; attempt < attempts; ++attempt) {
    channel_.send(line, per_attempt * attempts);
    if (std::optional<Reply> reply = await_reply(command, per_attempt)) {
      reply->after_repeat = attempt > 0;
      return *reply;
    }
  }
  throw Failure("{} timed out: no reply in {} s. Check that it runs what `polycirc build` made.",
                channel_.name(), (per_attempt * attempts).count() / 1000);
}

std::optional<DeviceClient::Reply> DeviceClient::await_reply(Command command, Duration patience) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + patience;
  std::optional<Reply> reply;
  while (!reply && Clock::now() < deadline) {
    const auto left = std::chrono::ceil<Duration>(deadline - Clock::now());
    const std::vector<std::uint8_t> bytes = channel_.receive(std::max(left, Duration(0)));
    if (bytes.empty()) break;
    for (const std::uint8_t byte : bytes) {
      const auto message = frames_.push(byte);
      // Anything else is a late reply to an earlier request, or an echo.
      if (!reply && message && message->size() >= link::reply_header_bytes &&
          (*message)[0] == (static_cast<std::uint8_t>(command) | link::reply_flag) &&
          (*message)[1] == tag_) {
        reply = {Outcome{(*message)[2]},
                 {message->begin() + link::reply_header_bytes, message->end()}};
      }
    }
  }
  return reply;
}

void DeviceClient::expect_ok(const Reply& reply, std::size_t field_bytes) const {
  // A later release may append fields.
  if (reply.outcome != Outcome::ok || reply.fields.size() < field_bytes) {
    throw Failure("{} did not do as asked: {}.", channel_.name(), explain(reply.outcome));
  }
}

void DeviceClient::read_greeting(const Reply& reply) {
  std::size_t size = 0;
  link::FieldReader fields(reply.fields);
  greeting_.for_each_field([&]<class Field>(Field& field) {
    field = static_cast<Field>(fields.integer(sizeof(Field)));
    size += sizeof(Field);
  });
  expect_ok(reply, size);
  if (greeting_.version != link::protocol_version) {
    throw Failure("{} speaks version {} of the protocol. Upgrade polycirc.", channel_.name(),
                  greeting_.version);
  }
}

DeviceClient::Answer DeviceClient::read_answer(const Reply& reply) const {
  expect_ok(reply, answer_bytes(greeting_.classes));
  link::FieldReader fields(reply.fields);
  Answer answer{.ticks = fields.integer(4), .class_index = fields.integer(2), .scores = {}};
  while (answer.scores.size() < greeting_.classes) answer.scores.push_back(fields.integer(2));
  return answer;
}

DeviceClient::Answer DeviceClient::classify(Row row) {
  return read_answer(exchange(Command::classify, row));
}

std::optional<DeviceClient::Answer> DeviceClient::learn(Row row, std::uint32_t label) {
  const Reply reply =
      exchange(Command::learn, with_argument(greeting_.next_lesson | label << 16, row));
  const std::uint16_t following = ++greeting_.next_lesson;
  if (reply.outcome == Outcome::wrong_lesson && reply.after_repeat) {
    read_greeting(exchange(Command::hello, {}));
    if (greeting_.next_lesson == following) return std::nullopt;
  }
  return read_answer(reply);
}

std::vector<std::int8_t> DeviceClient::read_counters(std::uint32_t count) {
  std::vector<std::int8_t> counters;
  while (counters.size() < count) {
    const std::size_t chunk = std::min(link::max_chunk, count - counters.size());
    const Reply reply =
        exchange(Command::read_counters,
                 with_argument(static_cast<std::uint32_t>(counters.size()), std::vector{chunk}));
    expect_ok(reply, chunk);
    for (std::size_t i = 0; i < chunk; ++i)
      counters.push_back(static_cast<std::int8_t>(reply.fields[i]));
  }
  return counters;
}

void DeviceClient::write_chunks(Command command, std::span<const std::uint8_t> bytes) {
  Progress progress("sending", bytes.size());
  for (std::size_t first = 0; first < bytes.size(); first += link::max_chunk) {
    progress.update(first);
    const auto chunk = bytes.subspan(first, std::min(link::max_chunk, bytes.size() - first));
    expect_ok(exchange(command, with_argument(static_cast<std::uint32_t>(first), chunk)), 0);
  }
}

void DeviceClient::write_counters(std::span<const std::int8_t> counters) {
  write_chunks(Command::write_counters,
               std::vector<std::uint8_t>(counters.begin(), counters.end()));
}

void DeviceClient::save() {
  expect_ok(exchange(Command::save, {}), 0);
}

void DeviceClient::load(std::span<const std::uint8_t> model) {
  expect_ok(
      exchange(Command::begin_load, with_argument(static_cast<std::uint32_t>(model.size()), Row{})),
      0);
  write_chunks(Command::continue_load, model);
  expect_ok(exchange(Command::finish_load, model.last(link::checksum_bytes)), 0);
  read_greeting(exchange(Command::hello, {}));
}

DeviceClient::StoreStatus DeviceClient::store_status() {
  const Reply reply = exchange(Command::store_status, {});
  expect_ok(reply, 6);
  return {link::FieldReader(reply.fields).integer(4),
          {link::SlotState{reply.fields[4]}, link::SlotState{reply.fields[5]}}};
}

}  // namespace polycirc::host
