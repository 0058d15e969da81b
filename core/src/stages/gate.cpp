#include <algorithm>

#include "polycirc/signal/frames.hpp"
#include "polycirc/stages/events.hpp"
#include "stages/stage.hpp"

namespace polycirc {
namespace {

/// After it come each channel's last sample, and a ring of `history` + 1 blocks.
struct GateState {
  /// The present block's place in the ring, and the samples that it has.
  std::uint32_t slot;
  std::uint32_t held;
  /// Whole blocks so far, up to the history.
  std::uint32_t filled;
  ActivityGate::Meter meter;
};

static_assert(sizeof(ActivityGate) == 36 && sizeof(GateState) == 24);

}  // namespace

std::optional<ActivityGate> ActivityGate::in(std::span<const std::uint8_t> section) {
  if (section.size() != sizeof(ActivityGate)) return std::nullopt;
  const auto gate = detail::load<ActivityGate>(section.data());
  const bool is_sound = gate.channels - 1 < max_values && gate.block - 1 < max_values &&
                        gate.block_values() <= max_values && gate.history <= max_history &&
                        gate.stride - 1 < gate.block && gate.level_bits <= max_bits &&
                        gate.usual_bits <= max_bits && gate.least <= gate.most &&
                        gate.most <= max_level && gate.hangover > 0;
  return is_sound ? std::optional(gate) : std::nullopt;
}

std::uint32_t ActivityGate::activity(std::span<const std::int16_t> samples,
                                     std::span<std::int16_t> last) const {
  require(samples.size() == block_values() && last.size() == channels);
  std::uint32_t sum = 0;
  for (std::size_t c = 0; c < channels; ++c) {
    std::int32_t before = last[c];
    for (std::size_t at = c; at < samples.size(); at += std::size_t{stride} * channels) {
      const std::int32_t now = samples[at];
      sum += static_cast<std::uint32_t>(now > before ? now - before : before - now);
      before = now;
    }
    last[c] = static_cast<std::int16_t>(before);
  }
  return sum;
}

bool ActivityGate::opens(Meter& meter, std::uint32_t activity) const {
  meter.level = std::min(meter.level - (meter.level >> level_bits) + activity, most + 1);
  const std::uint32_t usual = meter.usual >> usual_bits;
  meter.usual += meter.level - usual;
  meter.rested = meter.level > std::clamp(2 * usual, least, most)
                     ? 0
                     : std::min(meter.rested, hangover - 1) + 1;
  return meter.rested < hangover;
}

namespace detail {

Status open_gate(Opening& opening) {
  Stage& stage = opening.stage;
  const std::optional<ActivityGate> gate = ActivityGate::in(stage.section);
  const std::optional<Frames> frames = Frames::in(opening.model.section(Frames::tag));
  if (!gate || !frames || frames->shape.channels != gate->channels ||
      frames->shape.rate_seconds == 0 || opening.model.section(EventHead::tag).empty())
    return Status::malformed;
  stage.input_bytes = 2 * gate->channels;
  stage.output_bytes = 2 * gate->block_values();
  stage.state_bytes = gate->state_bytes();
  stage.window = (gate->history + 1) * gate->block;
  stage.hop = gate->block;
  stage.takes_samples = stage.may_rest = true;
  opening.opened = stage.section.data();
  return Status::ok;
}

bool step_gate(Signals& signals) {
  const auto& gate = *static_cast<const ActivityGate*>(signals.opened);
  auto& state = *reinterpret_cast<GateState*>(signals.state);
  const std::span last(reinterpret_cast<std::int16_t*>(&state + 1), gate.channels);
  const auto block_at = [&](std::size_t slot) {
    return std::span(last.data() + last.size() + slot * gate.block_values(), gate.block_values());
  };
  const std::span block = block_at(state.slot);
  for (std::size_t c = 0; c < gate.channels; ++c)
    block[std::size_t{state.held} * gate.channels + c] =
        element<std::int16_t>(signals.codes.data(), c);
  if (++state.held < gate.block) return false;

  state.held = 0;
  state.slot = state.slot == gate.history ? 0 : state.slot + 1;
  const bool is_open = gate.opens(state.meter, gate.activity(block, last));
  if (state.filled < gate.history) {
    ++state.filled;
    return false;
  }
  signals.codes = {reinterpret_cast<const std::uint8_t*>(block_at(state.slot).data()),
                   block.size_bytes()};
  return is_open;
}

}  // namespace detail
}  // namespace polycirc
