#pragma once

#include <cstdint>

/// The largest sizes that polycirc accepts. A later release may raise them, never lower them.
namespace polycirc::limits {

inline constexpr std::uint32_t features = 1U << 20;
inline constexpr std::uint32_t input_bits = 1U << 24;
inline constexpr std::uint32_t classes = 1U << 12;
inline constexpr std::uint32_t tables = 1U << 20;
/// Of a whole network. No score passes `tables` either, whatever the weights.
inline constexpr std::uint32_t weights = 1U << 26;
inline constexpr std::uint32_t stages = 64;
/// The state of a model's stages has under 2^this bytes, and so has its row.
inline constexpr unsigned state_size_bits = 24;
inline constexpr std::uint32_t rows = 1U << 24;
/// Inputs and gates of one circuit, together.
inline constexpr std::uint32_t wires = 1U << 28;
/// Wires of one diagram, where each reader of a value has its own.
inline constexpr std::uint32_t diagram_wires = 1U << 30;

inline constexpr unsigned min_fan_in = 2;
inline constexpr unsigned max_fan_in = 6;
inline constexpr unsigned max_weight_bits = 8;
inline constexpr unsigned min_counter_bits = 2;
inline constexpr unsigned max_counter_bits = 8;

}  // namespace polycirc::limits
