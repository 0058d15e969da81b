#pragma once

#include <cstdint>

// Four measurements in tenths of a centimetre and the species, for each of 150 flowers. They stand
// in for a sensor.
extern const unsigned char iris[];  // NOLINT(modernize-avoid-c-arrays)

namespace polycirc::firmware {

inline constexpr std::uint32_t flowers = 150;
inline constexpr std::uint32_t features = 4;

inline bool is_held_out(std::uint32_t flower) {
  return flower % 5 == 4;
}

inline std::uint8_t measurement(std::uint32_t flower, std::uint32_t feature) {
  return iris[flower * (features + 1) + feature];
}

inline std::uint32_t species(std::uint32_t flower) {
  return measurement(flower, features);
}

}  // namespace polycirc::firmware
