// A stage with state, which gives each channel's mean, rounded down, after every 2^shift samples.
// Its section is u32 channels and u32 shift. Its state is a count, and then a sum for each channel.

#include "stages/stage.hpp"

namespace polycirc::detail {
namespace {

struct Averaging {
  std::uint32_t shift;
  std::span<std::int16_t> means;
};

}  // namespace

Status open_average(Opening& opening) {
  Stage& stage = opening.stage;
  Reader in(stage.section);
  const std::uint32_t channels = in.word();
  const std::uint32_t shift = in.word();
  if (!in.finished() || channels == 0 || channels > 64 || shift > 15) return Status::malformed;
  stage.input_bytes = stage.output_bytes = 2 * channels;
  stage.state_bytes = 4 + 4 * channels;
  stage.window = stage.hop = 1U << shift;
  opening.keep(Averaging{shift, opening.scratch.take_for_overwrite<std::int16_t>(channels)});
  return Status::ok;
}

bool step_average(Signals& signals) {
  const auto& [shift, means] = *static_cast<const Averaging*>(signals.opened);
  const std::uint32_t count = (load<std::uint32_t>(signals.state) + 1) % (1U << shift);
  store(signals.state, count);
  for (std::size_t c = 0; c < means.size(); ++c) {
    std::uint8_t* const at = signals.state + 4 + 4 * c;
    const std::int32_t sum = load<std::int32_t>(at) + load<std::int16_t>(&signals.codes[2 * c]);
    means[c] = static_cast<std::int16_t>(sum >> shift);
    store(at, count == 0 ? 0 : sum);
  }
  signals.codes = {reinterpret_cast<const std::uint8_t*>(means.data()), means.size_bytes()};
  return count == 0;
}

}  // namespace polycirc::detail
