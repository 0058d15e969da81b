#pragma once

#include <cstdint>
#include <vector>

namespace polycirc::engine {

/// The parameters of polycirc_engine.v. Each is a logarithm to base 2.
struct Limits {
  static constexpr unsigned most_data_bits = 16;

  unsigned code_bits = 11;
  unsigned data_bits = 15;
  unsigned queue_bits = 10;

  [[nodiscard]] std::uint32_t instructions() const { return 1U << code_bits; }
  [[nodiscard]] std::uint32_t memory_bytes() const { return 4U << data_bits; }
  [[nodiscard]] std::uint32_t queued_values() const { return 1U << queue_bits; }
};

/// How a board's microphone is to serve a model.
struct SensorSettings {
  static constexpr std::uint32_t lowest_rate_hz = 8000;
  static constexpr std::uint32_t highest_rate_hz = 48'000;

  /// Zero if no microphone can.
  std::uint32_t rate_hz = 0;
  /// A code is the microphone's 24 bits, shifted right by so many.
  unsigned shift = 8;
  /// It then listens only while a button is held.
  bool takes_recordings = false;

  /// A PDM sample is 64 bits, times 2 to this power. So its clock is from 1.2 to 3.1 MHz.
  [[nodiscard]] unsigned octaves() const { return rate_hz < 9375 ? 2 : rate_hz < 18'750 ? 1 : 0; }
  [[nodiscard]] std::uint32_t word() const;
};

/// A model, as the engine takes it.
struct Image {
  SensorSettings sensor = {};
  std::vector<std::uint32_t> code = {};
  /// It lies from address 0 up. The state lies below 0, and so at the top of any memory.
  std::vector<std::uint32_t> data = {};
  std::uint32_t state_bytes = 0;

  [[nodiscard]] std::uint64_t memory_bytes() const { return 4 * data.size() + state_bytes; }
  [[nodiscard]] std::vector<std::uint8_t> bytes() const;
};

}  // namespace polycirc::engine
