#pragma once

// Firmware does without what its model does not need, and saves the flash.

namespace polycirc::detail {

#ifdef POLYCIRC_NO_HEADS
inline constexpr bool has_heads = false;
#else
inline constexpr bool has_heads = true;
#endif

#ifdef POLYCIRC_NO_SLIDING
inline constexpr bool has_sliding = false;
#else
inline constexpr bool has_sliding = true;
#endif

}  // namespace polycirc::detail
