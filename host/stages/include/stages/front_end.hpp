#pragma once

#include "stages/footprint.hpp"

// The window and the front end, for a trainer that chooses measures by their cost.

namespace polycirc::host {

using Taps = decltype(Filter::taps);

struct NamedTaps {
  std::string_view name;
  Taps taps;
};

/// The filters that have a name, with the cheapest first.
inline constexpr std::array<NamedTaps, 5> named_taps = {{{"level", {1}},
                                                         {"slope", {-1, 1}},
                                                         {"curvature", {1, -2, 1}},
                                                         {"third difference", {-1, 3, -3, 1}},
                                                         {"ripple", {1, -1, 1, -1, 1, -1}}}};

/// The pieces of a front end's C and of its Verilog, or of a part of one.
struct FrontEndCost {
  Bill code = {};
  Bill logic = {};
};

/// The most of its work that a measure shares with another.
enum class Sharing : std::uint8_t { nothing, spectrogram, series, filter };
Sharing sharing_between(const Measure& a, const Measure& b);

/// About what one more measure adds.
FrontEndCost cost_of(const FrontEnd& front_end, const Measure& measure, Sharing sharing);
FrontEndCost cost_of(const FrontEnd& front_end);
/// Both stages, to bill a model with. They do not refer to `front_end`.
Intake intake_of(const FrontEnd& front_end);

/// Of all the calls that store the samples of one answer.
Bill bill_for_pushes(const Framing& framing);
/// Of a call that stores a sample and gives no answer. The first of a hop also `moves` the overlap.
Bill bill_for_push(const Framing& framing, bool moves);

}  // namespace polycirc::host
