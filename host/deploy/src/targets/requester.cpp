#include "deploy/requester.hpp"

#include <algorithm>
#include <thread>

#include "support/error.hpp"
#include "support/progress.hpp"

namespace polycirc::host {
namespace {

std::string_view explain(link::Outcome outcome) {
  switch (outcome) {
    case link::Outcome::ok: return "its reply has the wrong length";
    case link::Outcome::unknown_command: return "it was not built for that command";
    case link::Outcome::wrong_length: return "the request has the wrong length";
    case link::Outcome::no_model: return "it has no sound model";
    case link::Outcome::out_of_range: return "a value in the request is out of range";
    case link::Outcome::wrong_lesson: return "it lost count of the rows, so it must have restarted";
    case link::Outcome::too_large: return "it has no room for that. Train with --fit";
    case link::Outcome::bad_model:
      return "the model did not arrive whole, or has a kind of stage that this firmware lacks. "
             "Load it again, or flash what `polycirc build` makes of it";
    case link::Outcome::flash_failed: return "its flash did not keep what was written";
  }
  return "it gave an outcome that this release does not know";
}

void send_in_bursts(Channel& channel, std::span<const std::uint8_t> line,
                    const Requester::Patience& pace, Duration limit) {
  const std::size_t burst = pace.burst_bytes == 0 ? line.size() : pace.burst_bytes;
  for (; line.size() > burst; line = line.subspan(burst)) {
    channel.send(line.first(burst), limit);
    constexpr Duration usb_frames(3);
    std::this_thread::sleep_for(usb_frames +
                                pace.per_byte_thousand * static_cast<Duration::rep>(burst) / 1000);
  }
  channel.send(line, limit);
}

}  // namespace

Requester::Requester(Channel& channel, const Patience& patience, std::size_t max_reply_fields)
    : channel_(channel),
      patience_(patience),
      reply_fields_(max_reply_fields),
      buffer_(link::reply_header_bytes + max_reply_fields + link::checksum_bytes),
      frames_(buffer_) {}

Requester::Reply Requester::first_exchange(link::Command command) {
  const Duration line_time =
      patience_.per_byte_thousand * static_cast<Duration::rep>(reply_fields_) / 500;
  const Duration per_attempt = patience_.per_first_attempt + line_time;
  ++tag_;
  if (auto reply = try_exchange(command, {}, per_attempt, patience_.first_attempts)) return *reply;

  const auto more_attempts = static_cast<unsigned>(patience_.to_check_model / per_attempt);
  if (more_attempts > 0) {
    note(
        fmt::format("There is no reply yet from {}. It may be checking a large model, which can "
                    "take {} s more.",
                    name(), patience_.to_check_model.count() / 1000));
  }
  if (auto reply = try_exchange(command, {}, per_attempt, more_attempts)) return *reply;
  time_out(per_attempt * (patience_.first_attempts + more_attempts));
}

Requester::Reply Requester::exchange(link::Command command, std::span<const std::uint8_t> fields) {
  const std::size_t most_bytes = 2 * (fields.size() + reply_fields_);
  // Erasing flash takes seconds, and so does checking a large model on a slow processor.
  const bool uses_flash = command >= link::Command::save &&
                          command <= link::Command::store_status &&
                          command != link::Command::continue_load;
  const Duration flash_time =
      uses_flash ? std::chrono::seconds(15) + patience_.to_check_model / patience_.attempts
                 : Duration(0);
  const Duration per_attempt =
      flash_time + patience_.per_attempt +
      patience_.per_byte_thousand * static_cast<Duration::rep>(most_bytes) / 1000;
  ++tag_;
  if (auto reply = try_exchange(command, fields, per_attempt, patience_.attempts)) return *reply;
  time_out(per_attempt * patience_.attempts);
}

std::optional<Requester::Reply> Requester::try_exchange(link::Command command,
                                                        std::span<const std::uint8_t> fields,
                                                        Duration per_attempt, unsigned attempts) {
  std::vector<std::uint8_t> line;
  link::FrameWriter frame([&line](std::uint8_t byte) { line.push_back(byte); });
  frame.byte(static_cast<std::uint8_t>(command));
  frame.byte(tag_);
  frame.bytes(fields);
  frame.finish();

  for (unsigned attempt = 0; attempt < attempts; ++attempt) {
    send_in_bursts(channel_, line, patience_, per_attempt * attempts);
    if (std::optional<Reply> reply = await_reply(command, per_attempt)) {
      reply->after_repeat = attempt > 0;
      return reply;
    }
  }
  return std::nullopt;
}

void Requester::time_out(Duration waited) const {
  throw Failure("{} timed out: no reply in {} s. Check that it runs what `polycirc build` made.",
                channel_.name(), waited.count() / 1000);
}

std::optional<Requester::Reply> Requester::await_reply(link::Command command, Duration patience) {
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
        reply = {link::Outcome{(*message)[2]},
                 {message->begin() + link::reply_header_bytes, message->end()}};
      }
    }
  }
  return reply;
}

void Requester::expect_ok(const Reply& reply, std::size_t field_bytes) const {
  // A later release may append fields.
  if (reply.outcome != link::Outcome::ok || reply.fields.size() < field_bytes) {
    throw Failure("{} did not do as asked: {}.", channel_.name(), explain(reply.outcome));
  }
}

}  // namespace polycirc::host
