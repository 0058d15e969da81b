#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

// A PDM microphone, and the reference for the engine's decimator. The benches include this file
// too, so it needs no other.

namespace polycirc::engine {

/// Stands in for a PDM microphone: a sigma-delta modulator of the second order. Real ones are of a
/// higher order, and have less noise.
class Modulator {
 public:
  /// The next bit, for a sound of 24 bits. Like a real one, it clips well short of full scale.
  bool next(std::int32_t sound) {
    constexpr std::int64_t full_scale = 1 << 23;
    constexpr std::int64_t loudest = full_scale * 7 / 8;
    const bool bit = second_ >= 0;
    const std::int64_t given = bit ? full_scale : -full_scale;
    first_ += std::clamp<std::int64_t>(sound, -loudest, loudest) - given;
    second_ += first_ - given;
    return bit;
  }

 private:
  std::int64_t first_ = 0;
  std::int64_t second_ = 0;
};

/// As hw/engine/board/polycirc_decimator.v, register for register.
class Decimator {
 public:
  explicit Decimator(unsigned octaves) : weight_(256U >> 4 * octaves), bits_(64U << octaves) {}

  /// Takes one sample's bits from `next_bit()`, and gives 24 bits.
  template <class NextBit>
  std::int32_t sample(NextBit next_bit) {
    std::uint64_t dumped = 0;
    for (unsigned i = 0; i < bits_; ++i) {
      dumped = sums_[3];
      sums_[3] += sums_[2];
      sums_[2] += sums_[1];
      sums_[1] += sums_[0];
      sums_[0] += next_bit() ? weight_ : -weight_;
    }
    const std::int32_t newest = static_cast<std::int32_t>(changes_[3] << 4) >> 7;
    auto input = static_cast<std::uint32_t>(dumped >> 6);
    for (std::size_t stage = 0; stage < changes_.size(); ++stage) {
      const std::uint32_t change = input - befores_[stage];
      befores_[stage] = input;
      input = changes_[stage];
      changes_[stage] = change;
    }
    const std::int32_t lifted = middle_ + ((2 * middle_ - newest - oldest_) >> 2);
    oldest_ = middle_;
    middle_ = newest;
    return std::clamp(lifted, -(1 << 23), (1 << 23) - 1);
  }

 private:
  std::uint64_t weight_;
  unsigned bits_;
  std::array<std::uint64_t, 4> sums_ = {};
  std::array<std::uint32_t, 4> befores_ = {};
  std::array<std::uint32_t, 4> changes_ = {};
  std::int32_t middle_ = 0;
  std::int32_t oldest_ = 0;
};

/// A sound, as the engine gets it from a PDM microphone.
class PdmHearing {
 public:
  explicit PdmHearing(unsigned octaves) : decimator_(octaves) {}
  std::int32_t operator()(std::int32_t sound) {
    return decimator_.sample([&] { return modulator_.next(sound); });
  }

 private:
  Modulator modulator_;
  Decimator decimator_;
};

/// The board drops so many samples while its microphone wakes.
inline constexpr unsigned waking_samples = 4096;

/// The code that the board makes of 24 bits.
constexpr std::int16_t code_of(std::int32_t sample, unsigned shift) {
  return static_cast<std::int16_t>(std::clamp(sample >> shift, -0x8000, 0x7FFF));
}

}  // namespace polycirc::engine
