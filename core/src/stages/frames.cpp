// The state of the frames is two u32s, which count the recording's samples and those that are held,
// and then the samples that are held.

#include "polycirc/signal/frames.hpp"

#include <algorithm>
#include <type_traits>

#include "polycirc/signal/front_end.hpp"
#include "polycirc/stages/events.hpp"
#include "stages/stage.hpp"

namespace polycirc {
namespace {

static_assert(sizeof(Frames::Shape) == 40 && sizeof(Frames::Scale) == 8);

bool has_sound_edges(const Frames& frames) {
  const std::span<const std::uint16_t> edges = frames.edges;
  if (frames.shape.bands == 0) return edges.empty();
  if (frames.shape.size_bits < 4 || edges.size() != frames.shape.bands + 2) return false;
  for (std::size_t e = 1; e < edges.size(); ++e) {
    if (edges[e] <= edges[e - 1] || edges[e] > edges[e - 1] + Frames::max_bins) return false;
  }
  return edges.back() < frames.shape.size() / 2;
}

struct OpenFrames {
  Frames frames;
  std::uint8_t* codes;
};

}  // namespace

std::optional<Frames> Frames::in(std::span<const std::uint8_t> section) {
  detail::Reader in(section);
  const std::span<const Shape> shape = detail::read_records<Shape>(in, 1);
  if (shape.empty()) return std::nullopt;
  const bool has_bands = shape[0].bands > 0;
  const Frames frames{shape[0],
                      detail::read_records<Scale>(in, shape[0].channels * (has_bands ? 1 : 2)),
                      detail::read_records<std::uint16_t>(in, has_bands ? shape[0].bands + 2 : 0)};
  return in.finished() ? std::optional(frames) : std::nullopt;
}

Status Frames::check() const {
  if (std::max(shape.channels, shape.bands) > max_codes || shape.codes() > max_codes ||
      shape.size_bits > max_size_bits || shape.window > FrontEnd::max_length || shape.tail > 255 ||
      shape.decimation > max_decimation ||
      std::uint64_t{std::max(shape.capacity, shape.window)} * shape.channels > FrontEnd::max_values)
    return Status::past_limit;
  const auto is_sound = [](const Scale& scale) {
    return scale.shift < 16 && scale.floor >= -(1 << 16) && scale.floor <= 1 << 16;
  };
  return shape.channels > 0 && shape.hop > 0 && shape.window >= std::max(shape.hop, shape.span()) &&
                 shape.decimation > 0 && (shape.decimation == 1 || shape.bands > 0) &&
                 (shape.capacity == 0) == (shape.tail == 0) &&
                 (shape.rate_samples == 0) == (shape.rate_seconds == 0) && has_sound_edges(*this) &&
                 scales.size() * shape.codes_per_scale() == shape.codes() &&
                 std::ranges::all_of(scales, is_sound)
             ? Status::ok
             : Status::malformed;
}

namespace detail {

Status open_frames(Opening& opening) {
  Stage& stage = opening.stage;
  const std::optional<Frames> frames = Frames::in(stage.section);
  if (!frames) return Status::malformed;
  if (const Status status = frames->check(); status != Status::ok) return status;
  const Frames::Shape& shape = frames->shape;
  stage.takes_blocks = built_in("gate") && !opening.model.section(ActivityGate::tag).empty();
  const std::uint32_t at_once = stage.takes_blocks ? shape.hop : 1;
  if (stage.takes_blocks && (shape.capacity > 0 || shape.window % at_once != 0))
    return Status::malformed;
  stage.input_bytes = 2 * shape.channels * at_once;
  stage.output_bytes = shape.codes();
  stage.state_bytes = shape.state_bytes();
  stage.window = shape.window / at_once;
  stage.hop = shape.hop / at_once;
  stage.takes_samples = true;
  stage.capacity = shape.capacity;
  stage.tail = static_cast<std::uint8_t>(shape.tail);
  opening.work_bytes = std::max(opening.work_bytes, 4 * (shape.work_words() + shape.codes()));
  opening.keep(
      OpenFrames{*frames, opening.scratch.take_for_overwrite<std::uint8_t>(shape.codes()).data()});
  return Status::ok;
}

bool step_frames(Signals& signals) {
  const auto& [frames, output] = *static_cast<const OpenFrames*>(signals.opened);
  const Frames::Shape& shape = frames.shape;
  const std::span codes(output, shape.codes());
  const Row input = std::exchange(signals.codes, codes);
  auto* const counts = reinterpret_cast<std::uint32_t*>(signals.state);
  std::uint32_t& taken = counts[0];
  std::uint32_t& held = counts[1];
  if (input.empty()) {
    std::ranges::fill(codes, 0);
    return taken > 0;
  }
  if (shape.capacity > 0 && taken == shape.capacity) return false;
  ++taken;
  std::uint8_t* const bytes = signals.state + 8;
  const std::size_t sample_bytes = std::size_t{2} * shape.channels;
  std::ranges::copy(input, bytes + held * sample_bytes);
  held += input.size() == sample_bytes ? 1 : shape.hop;
  if (held < shape.window) return false;

  const std::span samples(reinterpret_cast<std::int16_t*>(bytes),
                          std::size_t{shape.window} * shape.channels);
  const std::span levels(reinterpret_cast<std::int32_t*>(signals.bits), codes.size());
  frames.measure(samples.last(std::size_t{shape.span()} * shape.channels),
                 {levels.data() + levels.size(), shape.work_words()}, levels);
  frames.code(levels, codes);
  held -= shape.hop;
  std::copy_n(bytes + shape.hop * sample_bytes, held * sample_bytes, bytes);
  return true;
}

}  // namespace detail
}  // namespace polycirc
