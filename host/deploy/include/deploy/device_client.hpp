#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "deploy/requester.hpp"
#include "polycirc/models/encoder.hpp"

namespace polycirc::host {

/// The commands of a device that runs a model.
class DeviceClient : public Requester {
 public:
  struct Answer {
    std::uint32_t ticks = 0;
    std::uint32_t class_index = 0;
    /// With any probabilities after them.
    std::vector<std::uint32_t> scores;
    /// A detector's: the samples that it took, up to the one that gave this.
    std::uint32_t taken = 0;
  };

  struct StoreStatus {
    std::uint32_t sequence = 0;
    std::vector<link::SlotState> slots;
  };

  struct LessonStatus {
    /// 0 if the device cannot say.
    std::uint32_t meaning_id = 0;
    link::Lessons lessons = link::Lessons::none;
    /// Earlier releases' devices are judged by their counts of lessons and of stored records.
    bool is_guess = false;
  };

  /// Greets the device.
  DeviceClient(Channel& channel, const Patience& patience);

  /// As it was when last asked, with `next_lesson` kept up to date.
  [[nodiscard]] const link::Greeting& greeting() const { return greeting_; }

  Answer classify(Row row);
  /// Sends samples that follow so many others of their recording. Gives the answer that the last of
  /// them completes, or nothing if the line lost a reply, and the recording has to begin again.
  std::optional<Answer> push(Row samples, std::uint32_t position, bool ends);
  /// The same for a detector, which gives nothing if it took them all and has no answer. A lost
  /// reply may have had an event in it, so then it fails.
  std::optional<Answer> listen(Row samples, std::uint32_t position);
  /// The row is learnt exactly once. The answer is absent if the line lost it.
  std::optional<Answer> learn(Row row, std::uint32_t label);
  std::vector<std::int8_t> read_counters(std::uint32_t count);
  void write_counters(std::span<const std::int8_t> counters);
  LessonStatus lesson_status();
  /// Tells a device that can load a model that its lessons are safe elsewhere.
  void mark_copied();

  /// Keeps what has been learnt through a loss of power.
  void save();
  /// Replaces the device's model, until it is flashed with another.
  void load(std::span<const std::uint8_t> model);
  StoreStatus store_status();

 private:
  void write_chunks(link::Command command, std::span<const std::uint8_t> bytes);
  void read_greeting(const Reply& reply);
  [[nodiscard]] Answer read_answer(const Reply& reply, bool has_taken = false) const;

  link::Greeting greeting_;
};

}  // namespace polycirc::host
