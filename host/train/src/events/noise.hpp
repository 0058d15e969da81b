#pragma once

#include "../layers/fitted_frames.hpp"
#include "polycirc/random.hpp"

// Other places and other microphones, as they show in a sound's bands. Codes are logarithms, 16 to
// 6 dB, so a gain is added to them.

namespace polycirc::host {

/// Frames of white noise, with each band's mean at the middle code.
std::vector<std::uint8_t> make_hiss(const FittedFrames& frames);

/// The highest code of each band.
std::vector<std::uint8_t> band_peaks(std::span<const std::uint8_t> codes, std::size_t width);

/// How far a noise may be changed before it is mixed in.
enum class NoiseStyle : std::uint8_t {
  as_recorded,
  /// It gets another colour, and a level that wanders.
  coloured,
  /// It has no colour of its own, and may also flutter.
  hiss,
  /// The same with clicks, which must not be what the events are.
  crackling_hiss,
};

/// Mixes in `noise`, of the same size, so that a sound with those `peaks` still stands out in some
/// band.
void mix_in_noise(std::span<const std::uint8_t> noise, NoiseStyle style,
                  std::span<const std::uint8_t> peaks, const Frames::Shape& shape, Random& random,
                  std::span<std::uint8_t> codes);

/// Gives it a room's echo, and a microphone's uneven response.
void move_to_another_room(const Frames::Shape& shape, Random& random,
                          std::span<std::uint8_t> codes);

}  // namespace polycirc::host
