#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "host/support/channel.hpp"
#include "polycirc/link/protocol.hpp"
#include "polycirc/models/encoder.hpp"

namespace polycirc::host {

/// The host's end of the serial protocol. It repeats a request that gets no sound reply, and fails
/// when its patience runs out.
class DeviceClient {
 public:
  struct Patience {
    /// For each attempt at a request, beyond the time that its bytes take.
    Duration per_attempt = std::chrono::seconds(1);
    Duration per_byte_thousand = {};
    unsigned attempts = 5;
    /// A device that is starting may miss the first request, so that one is repeated sooner.
    Duration per_first_attempt = std::chrono::milliseconds(250);
    unsigned first_attempts = 20;
  };

  struct Reply {
    link::Outcome outcome = link::Outcome::ok;
    std::vector<std::uint8_t> fields;
    bool after_repeat = false;
  };

  struct Answer {
    std::uint32_t ticks = 0;
    std::uint32_t class_index = 0;
    std::vector<std::uint32_t> scores;
  };

  struct StoreStatus {
    std::uint32_t sequence = 0;
    std::vector<link::SlotState> slots;
  };

  /// Greets the device.
  DeviceClient(Channel& channel, const Patience& patience);

  DeviceClient(const DeviceClient&) = delete;
  DeviceClient& operator=(const DeviceClient&) = delete;

  /// As it was when last asked, with `next_lesson` kept up to date.
  [[nodiscard]] const link::Greeting& greeting() const { return greeting_; }

  Answer classify(Row row);
  /// The row is learnt exactly once. The answer is absent if the line lost it.
  std::optional<Answer> learn(Row row, std::uint32_t label);
  std::vector<std::int8_t> read_counters(std::uint32_t count);
  void write_counters(std::span<const std::int8_t> counters);

  /// Keeps what has been learnt through a loss of power.
  void save();
  /// Replaces the device's model, until it is flashed with another.
  void load(std::span<const std::uint8_t> model);
  StoreStatus store_status();

  /// Any request, whatever its outcome.
  Reply exchange(link::Command command, std::span<const std::uint8_t> fields);

 private:
  Reply exchange(link::Command command, std::span<const std::uint8_t> fields, Duration per_attempt,
                 unsigned attempts);
  std::optional<Reply> await_reply(link::Command command, Duration patience);
  void write_chunks(link::Command command, std::span<const std::uint8_t> bytes);
  void read_greeting(const Reply& reply);
  [[nodiscard]] Answer read_answer(const Reply& reply) const;
  void expect_ok(const Reply& reply, std::size_t field_bytes) const;

  Channel& channel_;
  Patience patience_;
  std::vector<std::uint8_t> buffer_;
  link::FrameReader frames_;
  std::uint8_t tag_ = 0;
  link::Greeting greeting_;
};

}  // namespace polycirc::host
