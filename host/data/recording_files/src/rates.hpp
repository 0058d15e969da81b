#pragma once

#include <span>

#include "formats.hpp"

namespace polycirc::host {

/// Makes a recording what it would have been at another rate than its own.
void resample(Recording& recording, std::size_t channels, double rate_hz);

/// Settles what was guessed of each recording's rate, and then brings them all to the one that it
/// returns. That is the model's, or that of --rate, or else the lowest that is common.
std::optional<double> bring_to_one_rate(std::span<RecordingFile> files,
                                        const RecordingRequest& request);

}  // namespace polycirc::host
