#pragma once

#include <algorithm>
#include <cstdint>

namespace polycirc {

/// How an entry of a wide table holds a weight for every class: in lanes of 32-bit words, from the
/// lowest bit up. An entry that fits in 1 or 2 bytes takes only those.
///
/// A processor adds many lanes at once. It deals a word's lanes out to a few sums, its *phases*, so
/// that each lane has empty ones above it to carry into.
struct WeightLayout {
  /// Those of core's own kernels.
  static constexpr unsigned usual_phases = 4;

  unsigned weight_bits = 0;
  std::uint32_t classes = 0;

  /// Of a word. It is even, so that the top lane has room in two phases.
  [[nodiscard]] constexpr unsigned lanes() const { return 2 * (16 / weight_bits); }
  [[nodiscard]] constexpr std::uint32_t words() const { return (classes + lanes() - 1) / lanes(); }
  /// Those of a word that hold a weight.
  [[nodiscard]] constexpr unsigned lanes_of(std::uint32_t word) const {
    return std::min<std::uint32_t>(lanes(), classes - word * lanes());
  }
  [[nodiscard]] constexpr std::uint32_t entry_bytes() const {
    const std::uint32_t bits = classes * weight_bits;
    return bits <= 16 ? (bits + 7) / 8 : 4 * words();
  }
  [[nodiscard]] constexpr std::uint32_t highest_weight() const { return (1U << weight_bits) - 1; }
  /// Where a class's weight starts within an entry.
  [[nodiscard]] constexpr std::uint32_t first_bit(std::uint32_t class_index) const {
    return class_index / lanes() * 32 + class_index % lanes() * weight_bits;
  }

  /// Lanes 0, `phases`, 2 * `phases` and so on.
  [[nodiscard]] constexpr std::uint32_t phase_mask(unsigned phases) const {
    std::uint32_t mask = 0;
    for (unsigned lane = 0; lane < lanes_of(0); lane += phases)
      mask |= highest_weight() << (lane * weight_bits);
    return mask;
  }
  /// The lowest lane of such a sum, with its room.
  [[nodiscard]] constexpr std::uint32_t sum_mask(unsigned phases) const {
    return phases >= lanes_of(0) ? ~0U : (1U << (phases * weight_bits)) - 1;
  }
  /// How many entries can be added before a lane could overflow.
  [[nodiscard]] constexpr std::uint32_t capacity(unsigned phases) const {
    const unsigned top_bit = (lanes_of(0) - 1) / phases * phases * weight_bits;
    return std::min<std::uint32_t>(sum_mask(phases), ~0U >> top_bit) / highest_weight();
  }

  friend constexpr bool operator==(const WeightLayout&, const WeightLayout&) = default;
};

}  // namespace polycirc
