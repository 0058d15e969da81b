#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "core/src/stages/list.hpp"
#include "firmware/reply.hpp"
#include "firmware/store.hpp"
#include "firmware/workspace.hpp"

namespace polycirc::firmware {

/// When it is false, the linker drops all the code that learns.
inline constexpr bool built_to_learn = POLYCIRC_LEARNER != 0;

/// The device's end of the serial protocol. It answers through `platform::send`.
class Device {
 public:
  /// Starts from the store's current record, or failing that from the built-in model.
  /// If that is damaged or too large, the device still answers, and says that it has no model.
  ///
  /// `scratch` has room for at least `link::request_buffer_bytes(0)`. A model that needs more takes
  /// it from `memory`, as counters do.
  Device(std::span<const std::uint8_t> built_in_model, std::span<std::byte> scratch,
         std::span<std::byte> memory);

  void receive(std::uint8_t byte);

 private:
  using Bytes = Store::Bytes;

  static std::uint32_t checksum_of(Bytes model);

  // Opening a model takes more stack than all else. Nothing in `scratch_` is alive during these
  // two, so the stack may run on into it. The host's bound on the stack knows them by name.
  [[nodiscard, gnu::noinline]] link::Outcome judge(Bytes bytes) const;
  /// Without counters, it takes the model's own. If it fails, the old model stays.
  [[gnu::noinline]] bool use_model(Bytes bytes, Bytes counters);

  // These are the steps of that, each with a frame of its own.
  [[nodiscard, gnu::noinline]] bool adopt(Bytes bytes);
  [[gnu::noinline]] void open_runner(Bytes counters);
  [[nodiscard]] bool has_room_for(const Pipeline& model) const;
  bool use_stored_record();
  /// What the model's stages remember, at the start of `memory_`.
  [[nodiscard]] Runner::State stream() const;

  // Each is as `Reply::serve` asks.
  link::Outcome dispatch(link::Command command, link::FieldReader& fields, Reply& reply);
  link::Outcome greet(Reply& reply);
  link::Outcome answer(Row row, Reply& reply, std::optional<std::uint32_t> label);
  /// A detector adds the samples that it has `taken`.
  static link::Outcome send(const Result<Answer>& answer, Reply& reply, std::uint32_t taken = 0);
  link::Outcome push(link::FieldReader& fields, Reply& reply);
  link::Outcome learn(link::FieldReader& fields, Reply& reply);
  link::Outcome read_counters(link::FieldReader& fields, Reply& reply);
  link::Outcome write_counters(link::FieldReader& fields);
  link::Outcome report_store(Reply& reply);
  link::Outcome report_lessons(link::Command command, Reply& reply);
  link::Outcome save();
  link::Outcome begin_load(link::FieldReader& fields);
  link::Outcome continue_load(link::FieldReader& fields);
  link::Outcome finish_load(link::FieldReader& fields);

  [[nodiscard]] bool learns() const;
  [[nodiscard]] bool streams() const {
    return detail::built_to_stream && model_ && !stream().empty();
  }
  [[nodiscard]] bool detects() const {
    return detail::built_in("event") && model_->task() == Task::detect;
  }
  [[nodiscard]] bool has_counters(std::uint32_t first, std::size_t count) const;

  Bytes built_in_model_;
  std::span<std::byte> scratch_;
  std::span<std::byte> memory_;
  Store store_;
  /// The size of the model that is being loaded, if one is.
  std::uint32_t loading_bytes_ = 0;
  std::optional<Pipeline> model_;
  std::optional<Runner> runner_;
#if POLYCIRC_LEARNER
  std::optional<LearningRunner> learner_;
#else
  /// Takes no RAM: it goes with the code that learns, which is all that names it.
  static constinit inline std::optional<LearningRunner> learner_;
#endif
  /// The samples that the present recording has had.
  std::uint32_t pushed_ = 0;
  link::FrameReader frames_{{}};
  std::uint32_t structure_id_ = 0;
  std::uint16_t next_lesson_ = 0;
  link::Lessons lessons_ = link::Lessons::none;
};

}  // namespace polycirc::firmware
