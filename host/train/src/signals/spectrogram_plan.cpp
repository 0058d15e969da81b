#include "bank.hpp"

#include <cmath>
#include <numbers>

#include "stages/description.hpp"

namespace polycirc::host {

std::vector<std::uint16_t> band_edges(std::uint32_t frame_size, std::uint32_t bands,
                                      std::optional<double> sound_hz) {
  std::vector<std::uint16_t> edges(bands + 2);
  for (std::uint32_t b = 1; b < edges.size(); ++b) {
    long bin = b * frame_size / 2 / (bands + 1);
    if (sound_hz) {
      const double top = std::min(*sound_hz / 2, 8000.0);
      const double hz = 700 * (std::pow(1 + top / 700, static_cast<double>(b) / (bands + 1)) - 1);
      bin = std::lround(hz * frame_size / *sound_hz);
    }
    edges[b] = static_cast<std::uint16_t>(std::max<long>(edges[b - 1] + 1, bin));
  }
  return edges;
}

void plan_spectrogram(FeatureKind kind, Bank& bank, bool is_coarse) {
  const std::uint32_t length = bank.framing.length;
  const double rate = rate_hz(bank.framing).value_or(0);
  const auto bits_below = [](double size) {
    return static_cast<std::uint32_t>(std::ilogb(std::max(size, 16.0)));
  };
  Spectrogram& shape = bank.spectrogram;
  const bool is_speech = kind == FeatureKind::speech;
  // Speech changes about every 30 ms. A spectrum wants fine bands, and a few frames to average.
  shape.frame_bits = is_speech ? std::min({bits_below(rate / 24), bits_below(length / 2.0), 11U})
                               : std::min(bits_below(length / 2.0), length >= 8192 ? 9U : 8U);
  shape.band_bits = std::min(shape.frame_bits - 2, is_speech ? 5U : 7U);
  shape.frames = std::clamp(2 * length / shape.frame_size() - 1, 2U, is_speech ? 48U : 64U);
  if (is_coarse) {
    shape.band_bits = std::min(shape.band_bits, is_speech ? 4U : 5U);
    shape.frames = std::min(shape.frames, 32U);
  }
  bank.edges =
      band_edges(shape.frame_size(), shape.bands(), is_speech ? std::optional(rate) : std::nullopt);
  for (std::uint32_t i = 0; i <= shape.frame_size() / 4; ++i) {
    bank.sines.push_back(static_cast<std::uint16_t>(
        std::lround(32768 * std::sin(2 * std::numbers::pi * i / shape.frame_size()))));
  }
}

}  // namespace polycirc::host
