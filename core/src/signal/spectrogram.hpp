#pragma once

#include "signal/samples.hpp"

namespace polycirc::detail {

/// Fills `grid` with a channel's log energies, band after band within frame after frame. `frame` is
/// scratch for a frame's samples.
void fill_spectrogram(const Spectrogram& shape, const Samples& samples, std::uint32_t channel,
                      std::int32_t* frame, std::int32_t* grid);

/// A coefficient of the cosine transform of one frame's bands.
std::int32_t cepstrum(const Spectrogram& shape, const std::int32_t* bands,
                      std::uint32_t coefficient);

}  // namespace polycirc::detail
