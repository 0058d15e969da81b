#pragma once

#include "polycirc/image/model_writer.hpp"
#include "polycirc/signal/frames.hpp"
#include "polycirc/stages/layer.hpp"
#include "stages/footprint.hpp"

// Frames or lines, layers and a pool, for a trainer that chooses them by their cost.

namespace polycirc::host {

/// All that their cost depends on.
struct StackShape {
  Frames::Shape frames;
  std::vector<CodeLayer::Shape> layers;
  TimePool pool;
  /// For pictures, in place of the frames.
  std::optional<PictureLines> lines = {};
};

/// The stages of such a stack. Frames have a `framing`.
Intake intake_of(const StackShape& stack, const std::optional<Framing>& framing);

std::optional<PictureLines> lines_of(const Pipeline& model);
/// Whether it takes lines, whose codes are a camera's own bytes.
bool takes_camera(const Model& model);

StagePointer frames_stage(const Frames::Shape& shape, bool is_gated = false);
StagePointer lines_stage(const PictureLines& lines);
/// `before` is null unless that stage is a layer too.
StagePointer layer_stage(const CodeLayer::Shape& shape, const CodeLayer::Shape* before);
StagePointer pool_stage(const TimePool& pool);

template <class Record>
void append_records(std::span<const Record> records, std::vector<std::uint8_t>& section) {
  const auto* const first = reinterpret_cast<const std::uint8_t*>(records.data());
  section.insert(section.end(), first, first + records.size_bytes());
  section.resize((section.size() + 3) / 4 * 4);
}

/// The contents of their sections.
std::vector<std::uint8_t> section_of(const Frames& frames);
std::vector<std::uint8_t> section_of(const CodeLayer& layer);

}  // namespace polycirc::host
