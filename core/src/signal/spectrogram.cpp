#include "signal/samples.hpp"

namespace polycirc::detail {
namespace {

/// Takes out the mean, applies a Hann window, and scales so that the transform just fits 32 bits.
/// The samples land in the order of their numbers' reversed bits, as `transform` wants them.
void load_frame(const Spectrogram& shape, const Samples& samples, std::uint32_t channel,
                std::uint32_t start, std::int32_t* frame) {
  const std::uint32_t size = shape.frame_size();
  const auto sample = [&](std::uint32_t i) {
    return samples.at(std::min(start + i, samples.count - 1), channel);
  };
  std::int32_t mean = 0;
  for (std::uint32_t i = 0; i < size; ++i) mean += sample(i);
  mean = mean >> shape.frame_bits;
  for (std::uint32_t i = 0, reversed = 0; i < size; ++i) {
    const std::int32_t hann = (32768 - shape.cosine(i)) >> 1;
    frame[reversed] = (sample(i) - mean) * hann >> (shape.frame_bits + 1);
    std::uint32_t bit = size / 2;
    for (; (reversed & bit) != 0; bit /= 2) reversed ^= bit;
    reversed |= bit;
  }
}

/// The sums wrap, since a damaged file could hold sines that are none.
[[gnu::always_inline]] inline void butterfly(std::int32_t& even, std::int32_t& odd,
                                             std::int64_t turned) {
  odd = static_cast<std::int32_t>(even - turned);
  even = static_cast<std::int32_t>(even + turned);
}

/// The fast Hartley transform. It has the Fourier transform's powers, in half the memory.
void transform(const Spectrogram& shape, std::int32_t* frame) {
  const std::uint32_t size = shape.frame_size();
  for (std::uint32_t half = 1, stride = size / 2; half < size; half *= 2, stride /= 2) {
    for (std::int32_t* even = frame; even != frame + size; even += std::size_t{2} * half) {
      std::int32_t* const odd = even + half;
      butterfly(even[0], odd[0], odd[0]);
      if (half > 1) butterfly(even[half / 2], odd[half / 2], odd[half / 2]);
      for (std::size_t k = 1; k < half / 2; ++k) {
        const std::int64_t sin = shape.sines[k * stride];
        const std::int64_t cos = shape.sines[size / 4 - k * stride];
        const std::int32_t low = odd[k];
        const std::int32_t high = odd[half - k];
        butterfly(even[k], odd[k], (cos * low + sin * high) >> 15);
        butterfly(even[half - k], odd[half - k], (sin * low - cos * high) >> 15);
      }
    }
  }
}

/// Its sides are scaled by each other's length, which saves a division and only shifts the log.
std::int32_t band_energy(const Spectrogram& shape, const std::int32_t* frame, std::uint32_t band) {
  const std::uint32_t low = shape.edges[band];
  const std::uint32_t peak = shape.edges[band + 1];
  const std::uint32_t high = shape.edges[band + 2];
  const auto square = [](std::int64_t value) { return static_cast<std::uint64_t>(value * value); };
  std::uint64_t energy = 0;
  for (std::uint32_t bin = low + 1; bin < high; ++bin) {
    const std::uint32_t weight =
        bin < peak ? (bin - low) * (high - peak) : (high - bin) * (peak - low);
    energy += ((square(frame[bin]) + square(frame[shape.frame_size() - bin])) >> 16) * weight;
  }
  return log_energy(energy);
}

}  // namespace

/// A parabola stands in for the logarithm in each octave.
std::int32_t log_energy(std::uint64_t energy) {
  std::int32_t octave = 8;
  for (energy |= 1; energy >= 1U << 16; energy >>= 8) octave += 8;
  auto top = static_cast<std::int32_t>(energy);
  for (; top >= 512; top >>= 1) ++octave;
  for (; top < 256; top <<= 1) --octave;
  top -= 256;
  return 256 * octave + top + (top * (256 - top) * 89 >> 16);
}

void fill_spectrogram(const Spectrogram& shape, const Samples& samples, std::uint32_t channel,
                      std::int32_t* frame, std::int32_t* grid) {
  EvenSteps start{samples.count - std::min(samples.count, shape.frame_size()), shape.frames - 1};
  for (std::uint32_t t = 0; t < shape.frames; ++t) {
    if (t > 0) start.advance();
    load_frame(shape, samples, channel, start.at, frame);
    transform(shape, frame);
    for (std::uint32_t band = 0; band < shape.bands(); ++band)
      *grid++ = band_energy(shape, frame, band);
  }
}

std::int32_t cepstrum(const Spectrogram& shape, const std::int32_t* bands,
                      std::uint32_t coefficient) {
  const std::uint32_t angle = coefficient << (shape.frame_bits - shape.band_bits - 2);
  std::int32_t sum = 0;
  for (std::uint32_t band = 0; band < shape.bands(); ++band)
    sum += bands[band] * shape.cosine(angle * (2 * band + 1)) >> 10;
  return sum >> (shape.band_bits + 3);
}

}  // namespace polycirc::detail
