#pragma once

#include "../signals/alterations.hpp"
#include "polycirc/signal/frames.hpp"

// Ways to alter an example as frames, which costs far less than making those again.

namespace polycirc::host {

/// Between two numbers, by 256ths of the way.
constexpr int between(int first, int second, int part) {
  return first + (((second - first) * part + 128) >> 8);
}

/// The frames that pass for each new one, in 256ths.
int draw_pace(const Alterations& most, Random& random);

/// Each `width` numbers of the result are from `pace` further on in `recorded`, and the first from
/// `start`. Both are in 256ths of such a line.
template <class Number>
void retime(std::span<const Number> recorded, std::size_t width, std::int64_t start, int pace,
            std::span<Number> result) {
  const auto last = static_cast<std::int64_t>(recorded.size() / width) - 1;
  for (std::size_t at = 0; at < result.size(); at += width, start += pace) {
    const auto place = static_cast<std::size_t>(std::clamp<std::int64_t>(start, 0, 256 * last));
    const Number* const early = &recorded[place / 256 * width];
    const Number* const late = place % 256 == 0 ? early : early + width;
    Number* const to = &result[at];
    for (std::size_t i = 0; i < width; ++i)
      to[i] = static_cast<Number>(between(early[i], late[i], static_cast<int>(place % 256)));
  }
}

/// Gives bands another gain and, if they are a sound's, another pitch and tilt.
void change_bands(const Frames::Shape& shape, const Alterations& most, Random& random,
                  std::span<std::uint8_t> codes);

/// A few frames in a row, and a few bands, are lost, as in Park and others' SpecAugment. The frames
/// are up to an eighth of `typical_frames`.
void mask(std::span<std::uint8_t> codes, std::uint32_t width, std::uint32_t typical_frames,
          Random& random);

}  // namespace polycirc::host
