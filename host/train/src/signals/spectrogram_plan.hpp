#pragma once

#include "bank.hpp"

namespace polycirc::host {

/// Gives a bank the frames, bands and sines of `spectrum`, or of `speech`, which needs its rate.
void plan_spectrogram(FeatureKind kind, Bank& bank);

}  // namespace polycirc::host
