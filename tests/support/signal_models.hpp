#pragma once

#include "polycirc/signal/front_end.hpp"
#include "tests/support/models.hpp"

namespace polycirc::test {

/// A random front end, with every kind of series, pool and tap, before random tables.
struct SignalRecipe {
  Framing framing = {.channels = 3, .capacity = 40, .hop = 12, .length = 40};
  /// With frames, half its measures are of a spectrogram.
  std::uint32_t frames = 0;
  std::uint32_t frame_bits = 4;
  std::uint32_t measures = 24;
  std::uint32_t most_taps = 8;
  unsigned weight_bits = 0;
  std::uint64_t seed = 1;
  /// Its last channel has its guards, and no other measure of its own.
  bool has_lone_guards = false;
  /// For `model_reading`, in place of samples.
  ImageShape picture = {};
};

/// Each measure is compared for equality with its codes in the first `probing_rows`, so a target
/// that is out by one gives other scores.
host::StoredModel signal_model(const SignalRecipe& recipe = {});

/// Random tables that read every one of the bits, after a front end or other `stages`.
host::StoredModel model_reading(std::span<const EncodedBit> bits, std::uint32_t row_bytes,
                                const SignalRecipe& recipe,
                                const std::optional<FrontEnd>& front_end,
                                std::span<const ModelSection> stages);

/// Windows that overlap, that touch and that leave gaps, and whole recordings fitted both ways.
std::vector<SignalRecipe> framings_to_test();

/// The sines and even edges of a spectrogram, which refers to them.
struct SpectrogramArrays {
  SpectrogramArrays(std::uint32_t frame_bits, std::uint32_t frames, std::uint32_t band_bits);
  SpectrogramArrays(const SpectrogramArrays&) = delete;
  SpectrogramArrays& operator=(const SpectrogramArrays&) = delete;

  std::vector<std::uint16_t> edges;
  std::vector<std::uint16_t> sines;
  Spectrogram shape;
};

}  // namespace polycirc::test
