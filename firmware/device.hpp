#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "firmware/workspace.hpp"

namespace polycirc::firmware {

/// The device's end of the serial protocol. It answers through `platform::send`.
class Device {
 public:
  /// `memory` has room for at least `link::request_buffer_bytes(0)`. If the model is damaged or
  /// needs more, the device still answers, and says that it has no model.
  Device(std::span<const std::uint8_t> built_in_model, std::span<std::byte> memory);

  void receive(std::uint8_t byte);

 private:
  class Reply;

  bool use_model(std::span<const std::uint8_t> bytes);
  void serve(std::span<const std::uint8_t> message);

  // Each either sends its reply and returns ok, or returns the outcome to send instead.
  link::Outcome dispatch(link::Command command, link::FieldReader& fields, Reply& reply);
  link::Outcome greet(const link::FieldReader& fields, Reply& reply);
  link::Outcome answer(Row row, std::optional<std::uint32_t> label, Reply& reply);
  link::Outcome learn(link::FieldReader& fields, Reply& reply);
  link::Outcome read_counters(link::FieldReader& fields, Reply& reply);
  link::Outcome write_counters(link::FieldReader& fields, Reply& reply);

  [[nodiscard]] bool learns() const;
  [[nodiscard]] bool has_counters(std::uint32_t first, std::size_t count) const;

  std::span<std::byte> memory_;
  std::optional<Model> model_;
  Workspace workspace_;
  std::optional<DeviceLearner> learner_;
  link::FrameReader frames_{{}};
  std::uint32_t structure_id_ = 0;
  std::uint16_t next_lesson_ = 0;
};

}  // namespace polycirc::firmware
