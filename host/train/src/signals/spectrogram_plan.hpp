#pragma once

#include "bank.hpp"

namespace polycirc::host {

/// Gives a bank the frames, bands and sines of `spectrum`, or of `speech`, which needs its rate.
/// A coarse one has few enough bands and frames for each value to be a measure.
void plan_spectrogram(FeatureKind kind, Bank& bank, bool is_coarse = false);

}  // namespace polycirc::host
