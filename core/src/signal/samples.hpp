#pragma once

#include <algorithm>

#include "bytes.hpp"
#include "polycirc/signal/front_end.hpp"
#include "signal/samples.hpp"

namespace polycirc::detail {

/// The samples of a row.
struct Samples {
  Samples(const Framing& framing, Row row)
      : bytes(row.data()),
        sample_bytes(framing.sample_bytes()),
        count(framing.is_windowed()
                  ? framing.capacity
                  : std::clamp<std::uint32_t>(load<std::uint32_t>(&row[row.size() - 4]), 1,
                                              framing.capacity)) {}

  [[nodiscard, gnu::always_inline]] std::int32_t at(std::size_t sample, std::size_t channel) const {
    // A Cortex-M0 would call memcpy for a `load`, since a row may be at any address.
    const std::uint8_t* const low = bytes + sample * sample_bytes + 2 * channel;
    return static_cast<std::int16_t>(low[0] | low[1] << 8);
  }

  const std::uint8_t* bytes;
  std::size_t sample_bytes;
  std::uint32_t count;
};

/// Counts off `floor(i * distance / steps)` for i = 0, 1, 2 ..., with no division.
struct EvenSteps {
  [[gnu::always_inline]] void advance() {
    for (remainder += distance; remainder >= steps; remainder -= steps) ++at;
  }

  std::uint32_t distance;
  std::uint32_t steps;
  std::uint32_t at = 0;
  std::uint32_t remainder = 0;
};

/// 256 times the log2 of an energy, to within 4. That of 0 is 0.
std::int32_t log_energy(std::uint64_t energy);

/// Fills `grid` with a channel's log energies, band after band within frame after frame. `frame` is
/// scratch for a frame's samples.
void fill_spectrogram(const Spectrogram& shape, const Samples& samples, std::uint32_t channel,
                      std::int32_t* frame, std::int32_t* grid);

/// A coefficient of the cosine transform of one frame's bands.
std::int32_t cepstrum(const Spectrogram& shape, const std::int32_t* bands,
                      std::uint32_t coefficient);

}  // namespace polycirc::detail
