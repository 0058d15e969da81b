#pragma once

#include "../trials.hpp"
#include "measured.hpp"

// With a few dozen recordings a class, pins that move find accidents. A committee has thousands of
// small tables on fixed, random pins. Each is weak, and their sum behaves much as a regularised
// linear model of all the measures does.

namespace polycirc::host {

/// Its model reads the bank's codes. The run is one part in `haste` of the usual.
Training train_committee(const SignalJob& job, const Measured& measured,
                         std::span<const std::uint32_t> rows, unsigned haste, unsigned threads);
Trial try_committee(const SignalJob& job, const Measured& measured, const Split& rows,
                    unsigned haste, unsigned threads);

}  // namespace polycirc::host
