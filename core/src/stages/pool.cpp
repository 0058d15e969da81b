// Over a whole recording or picture, a pool's state is a u32 count and a u32 total for each
// channel. Otherwise it keeps its recent inputs.

#include "polycirc/stages/layer.hpp"
#include "stages/recent.hpp"

namespace polycirc {
namespace {

static_assert(sizeof(TimePool) == 28);

struct OpenPool {
  TimePool pool;
  std::uint8_t* codes;
};

bool pool_whole(const TimePool& pool, detail::Signals& signals, std::uint8_t* codes) {
  std::uint32_t& count = *reinterpret_cast<std::uint32_t*>(signals.state);
  const std::span totals(reinterpret_cast<std::uint32_t*>(signals.state + 4), pool.channels);
  const bool is_end = signals.codes.empty();
  for (Row rest = signals.codes; !rest.empty(); rest = rest.subspan(totals.size()), ++count) {
    for (std::size_t c = 0; c < totals.size(); ++c) totals[c] = pool.joined(totals[c], rest[c]);
  }
  if (pool.is_picture() ? count < pool.width * pool.height : !is_end || count == 0) return false;
  for (std::size_t c = 0; c < totals.size(); ++c) codes[c] = pool.answer(totals[c], count);
  return true;
}

bool pool_window(const TimePool& pool, detail::Signals& signals, std::uint8_t* codes) {
  const Row recent = keep_recent(signals, pool.window, pool.window, pool.hop);
  if (recent.empty()) return false;
  for (std::size_t c = 0; c < pool.channels; ++c) {
    std::uint32_t total = 0;
    for (std::size_t at = c; at < recent.size(); at += pool.channels)
      total = pool.joined(total, recent[at]);
    codes[c] = pool.answer(total, pool.window);
  }
  return true;
}

}  // namespace

std::uint8_t TimePool::answer(std::uint32_t total, std::uint32_t count) const {
  return static_cast<std::uint8_t>(
      std::min<std::uint32_t>((total << gain_bits) / (kind == Kind::mean ? count : 1), 255));
}

namespace detail {

Status open_pool(Opening& opening) {
  Stage& stage = opening.stage;
  if (stage.section.size() != sizeof(TimePool)) return Status::malformed;
  const auto pool = load<TimePool>(stage.section.data());
  if (pool.kind > TimePool::Kind::peak) return Status::newer_format;
  if (pool.channels == 0 || pool.channels > CodeLayer::max_channels || pool.gain_bits > 7 ||
      pool.window > 0xFFFF || (pool.window == 0) != (pool.hop == 0))
    return Status::malformed;
  if (pool.is_picture() != (pool.height > 0) || (pool.is_picture() && pool.window > 0) ||
      std::max(pool.width, pool.height) > PictureLines::max_side ||
      pool.width * pool.height > TimePool::max_pixels)
    return Status::malformed;
  stage.input_bytes = std::max<std::uint32_t>(pool.width, 1) * pool.channels;
  stage.output_bytes = pool.channels;
  stage.state_bytes = pool.state_bytes();
  stage.window = std::max<std::uint32_t>(pool.window, 1);
  stage.hop = pool.is_picture() ? 1 : pool.hop;
  stage.input_lines = static_cast<std::uint16_t>(pool.height);
  stage.needs_frames = true;
  opening.keep(
      OpenPool{pool, opening.scratch.take_for_overwrite<std::uint8_t>(pool.channels).data()});
  return Status::ok;
}

bool step_pool(Signals& signals) {
  const auto& [pool, codes] = *static_cast<const OpenPool*>(signals.opened);
  if (!(pool.window == 0 ? pool_whole(pool, signals, codes) : pool_window(pool, signals, codes)))
    return false;
  signals.codes = {codes, pool.channels};
  return true;
}

}  // namespace detail
}  // namespace polycirc
