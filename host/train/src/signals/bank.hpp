#pragma once

#include "corpus.hpp"

namespace polycirc::host {

/// The kinds of measure in a bank.
struct Blend {
  /// Neither is `automatic`, which stands for none.
  FeatureKind in_time = FeatureKind::automatic;
  FeatureKind in_frequency = FeatureKind::automatic;
  Fitting fitting = Fitting::stretch;

  friend constexpr auto operator<=>(const Blend&, const Blend&) = default;
};

/// A front end that owns its arrays. Its measures are in order, so that they share their work.
struct Bank {
  Framing framing;
  /// But for its arrays.
  Spectrogram spectrogram = {};
  std::vector<std::uint16_t> edges = {};
  std::vector<std::uint16_t> sines = {};
  std::vector<Measure> measures = {};
  /// Unless it is empty, the measures are an image for sliding tables, and all of them are needed.
  ImageShape grid = {};

  [[nodiscard]] bool is_grid() const { return grid != ImageShape{}; }
  [[nodiscard]] FrontEnd view() const;
  /// With just these, which rise, and without a spectrogram that none of them reads.
  [[nodiscard]] Bank select(std::span<const std::uint32_t> chosen) const;
};

enum class BankStyle : std::uint8_t {
  /// Filters of every shape, for a model that reads them all.
  rich,
  /// Short filters, each with many measures, from which to choose a few.
  lean,
  /// The same with no overlap between a filter's runs, which takes the fewest registers.
  for_logic,
};

/// Draws about so many measures at random. Their cuts come from the corpus's responses. The further
/// its vectors are to turn, the more of them are of lengths.
Bank draw_bank(const Corpus& corpus, const Blend& blend, BankStyle style, std::size_t measures,
               unsigned turn_degrees, std::uint64_t seed);

/// A spectrogram's own values: a column for each frame, and a line for each band of each channel.
Bank grid_bank(const Framing& framing, FeatureKind kind);

/// Why that kind cannot be had of such examples, or nothing.
std::string_view obstacle_to(FeatureKind kind, const Framing& framing);

/// The bins at which triangular bands start, peak and end, at least one apart. They are evenly
/// spaced, or with the rate of a sound, evenly in pitch (O'Shaughnessy's mel scale).
std::vector<std::uint16_t> band_edges(std::uint32_t frame_size, std::uint32_t bands,
                                      std::optional<double> sound_hz);

/// Gives a bank the frames, bands and sines of `spectrum`, or of `speech`, which needs its rate.
/// A coarse one has few enough bands and frames for each value to be a measure.
void plan_spectrogram(FeatureKind kind, Bank& bank, bool is_coarse = false);

}  // namespace polycirc::host
