#pragma once

#include "polycirc/random.hpp"
#include "polycirc/signal/front_end.hpp"
#include "sensor.hpp"

namespace polycirc::host {

/// How far a copy of an example may differ from it, either way. By default it does not.
struct Alterations {
  static constexpr unsigned unity = 1024;
  static constexpr unsigned usual_pace = unity / 10;
  static constexpr unsigned usual_colour = unity * 2 / 5;

  /// It starts a little sooner or later.
  bool shifts = false;
  /// These three are in parts of `unity`. A copy's gain is multiplied or divided by up to 1 +
  /// `gain`.
  unsigned gain = 0;
  unsigned pace = 0;
  /// Of a sound: another microphone's balance of high and low, and its offset.
  unsigned colour = 0;
  unsigned turn_degrees = 0;
  /// Channels that are no vector's move by a part of their tolerance.
  bool offsets = false;
  /// The user said how far the sensor turns. So the examples themselves are turned too, and
  /// validation is on turned ones.
  bool is_turn_given = false;

  friend bool operator==(const Alterations&, const Alterations&) = default;
};

Alterations usual_alterations(const Sensor& sensor, bool is_sound, const SignalOptions& signal,
                              Task task);

/// The samples of a window, as they might have been.
std::vector<std::int16_t> altered(std::span<const std::int16_t> recording, const Framing& framing,
                                  const Window& window, const Sensor& sensor,
                                  const Alterations& most, Random random);

}  // namespace polycirc::host
