// The state of a picture's lines is a u32, which counts them.

#include <algorithm>

#include "polycirc/stages/layer.hpp"
#include "stages/stage.hpp"

namespace polycirc {
namespace {

static_assert(sizeof(PictureLines) == 12);

struct OpenLines {
  PictureLines lines;
  std::uint8_t* codes;
};

}  // namespace

void PictureLines::code(std::span<const std::uint8_t> pixels, std::span<std::uint8_t> codes) const {
  require(pixels.size() == codes.size() && pixels.size() % channels == 0);
  if (!is_colour()) {
    for (std::size_t at = 0; at < pixels.size(); ++at) codes[at] = pixels[at];
    return;
  }
  const auto held = [](int code) { return static_cast<std::uint8_t>(std::clamp(code, 0, 255)); };
  for (std::size_t at = 0; at < pixels.size(); at += 3) {
    const int red = pixels[at];
    const int green = pixels[at + 1];
    const int blue = pixels[at + 2];
    codes[at] = held((red + 2 * green + blue) >> 2);
    codes[at + 1] = held(128 + red - blue);
    codes[at + 2] = held(128 + 2 * green - red - blue);
  }
}

namespace detail {

Status open_lines(Opening& opening) {
  Stage& stage = opening.stage;
  if (stage.section.size() != sizeof(PictureLines)) return Status::malformed;
  const auto lines = load<PictureLines>(stage.section.data());
  if (lines.width == 0 || lines.height == 0 || lines.channels == 0) return Status::malformed;
  if (std::max(lines.width, lines.height) > PictureLines::max_side ||
      lines.channels > PictureLines::max_channels)
    return Status::past_limit;
  stage.input_bytes = stage.output_bytes = lines.line_bytes();
  stage.state_bytes = 4;
  stage.window = stage.hop = lines.height;
  stage.output_lines = static_cast<std::uint16_t>(lines.height);
  stage.takes_samples = true;
  opening.keep(OpenLines{
      lines, opening.scratch.take_for_overwrite<std::uint8_t>(lines.line_bytes()).data()});
  return Status::ok;
}

bool step_lines(Signals& signals) {
  if (signals.codes.empty()) return true;
  const auto& [lines, output] = *static_cast<const OpenLines*>(signals.opened);
  const std::span codes(output, lines.line_bytes());
  lines.code(std::exchange(signals.codes, codes), codes);
  ++*reinterpret_cast<std::uint32_t*>(signals.state);
  return true;
}

}  // namespace detail
}  // namespace polycirc
