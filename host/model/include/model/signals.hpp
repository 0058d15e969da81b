#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "data/recordings.hpp"
#include "model/examples.hpp"
#include "polycirc/signal/front_end.hpp"
#include "stages/stored_model.hpp"

// What a model that takes samples makes of recordings.

namespace polycirc::host {

/// How it codes each channel.
std::vector<Feature> channels_of(const Model& model);
/// A recording's codes, a sample after another. It warns if many lie beyond their channel's range.
std::vector<std::vector<std::int16_t>> code_recordings(const Recordings& recordings,
                                                       std::span<const Feature> channels);
inline void warn_if_out_of_range(const Recordings& recordings, std::span<const Feature> channels) {
  code_recordings(recordings, channels);
}
/// Fills a row with the samples of one window or one whole recording, as a `SampleStream` would.
void write_row(const Framing& framing, std::span<const std::int16_t> samples,
               std::span<std::uint8_t> row);

/// The model's windows, or its whole recordings, up to `most` of them.
std::vector<Window> windows_of(const Framing& framing, const Recordings& recordings,
                               std::optional<std::size_t> most = {});
/// The labels and the groups of windows, as rows with no features.
Dataset describe_windows(const Recordings& recordings, std::span<const Window> windows);
/// The recordings have the model's channels.
Examples code_examples(const Model& model, const Recordings& recordings,
                       std::span<const Window> windows, LabelUse use);

/// How the recordings lay that a model was trained on.
RecordingLayout recording_layout(const Model& model);
inline constexpr std::string_view recording_layout_tag = "reco";
inline constexpr std::string_view clock_unit_tag = "tick";
std::vector<std::uint8_t> recording_layout_section(const RecordingLayout& layout);

/// Makes a sound what the engine would get from a PDM microphone. It refuses any other signal.
void hear_through_pdm(Recordings& recordings);

}  // namespace polycirc::host
