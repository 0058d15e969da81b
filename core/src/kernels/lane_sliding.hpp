#pragma once

// The inner loops that train sliding tables, written once for every kernel. See lane_bits.hpp for
// `Lanes`.

#include "kernels/lane_table.hpp"

namespace polycirc::detail {

template <class Lanes>
struct LaneSliding {
  using Bits = LaneBits<Lanes>;
  using Vector = typename Bits::Vector;
  static constexpr std::size_t most_entries = 1U << limits::max_fan_in;
  static constexpr std::size_t stride = SlidingReview::lesson_bytes;

  /// For each value of three pins, the positions at which they spell it.
  [[gnu::always_inline]] static std::array<Word, 8> spelling(const Word* blocks, Word within) {
    static constexpr Word on = ~Word{0};
    static constexpr std::array<std::array<Word, 8>, 3> flips = {
        {{on, 0, on, 0, on, 0, on, 0}, {on, on, 0, 0, on, on, 0, 0}, {on, on, on, on, 0, 0, 0, 0}}};
    std::array<Word, 8> spelt;
    for (std::size_t a = 0; a < spelt.size(); ++a)
      spelt[a] = within & (blocks[0] ^ flips[0][a]) & (blocks[1] ^ flips[1][a]) &
                 (blocks[2] ^ flips[2][a]);
    return spelt;
  }

  /// A word holds a pin's bits at every position. The loops are left for the compiler to vectorise.
  static void teach(const SlidingLesson& lesson) {
    const SlidingLesson job = lesson;  // or a store of a byte could change it
    const std::size_t entries = std::size_t{1} << job.fan_in;
    std::int16_t* __restrict counters = job.counters;
    std::uint8_t* truth = job.entries;
    std::array<Word, limits::max_fan_in> blocks = {};
    alignas(slice_bytes) std::array<std::uint8_t, most_entries> signs = {};
    for (std::size_t first = 0; first < job.pins.size(); first += job.fan_in) {
      for (unsigned k = 0; k < job.fan_in; ++k)
        blocks[k] = load<Word>(job.stacked + job.pins[first + k]);
      const std::array<Word, 8> low = spelling(blocks.data(), job.block_mask);
      const std::array<Word, 8> high = spelling(&blocks[3], job.block_mask);
      alignas(slice_bytes) std::array<std::int16_t, most_entries> met;
      if constexpr (requires { &Lanes::count_pairs; }) {
        Lanes::count_pairs(high.data(), low.data(), met.data());
      } else {
        for (std::size_t a = 0; a < entries; ++a)
          met[a] = static_cast<std::int16_t>(__builtin_popcountll(high[a / 8] & low[a % 8]));
      }
      for (std::size_t a = 0; a < entries; ++a) {
        const auto moved = static_cast<std::int16_t>(
            counters[a] + job.step * std::min(met[a], job.most_positions));
        counters[a] = std::clamp<std::int16_t>(moved, static_cast<std::int16_t>(-job.counter_limit),
                                               job.counter_limit);
        signs[a] = counters[a] >= 0 ? 1 : 0;
      }
      const Word table = Lanes::low_bits(signs.data());
      if (entries == most_entries) {
        store(truth, table);
        truth += sizeof(Word);
      } else {
        for (std::size_t bit = 0; bit < entries; bit += 8)
          *truth++ = static_cast<std::uint8_t>(table >> bit);
      }
      counters += entries;
    }
  }

  /// At one position, the lessons in which the pin matters, and of those the ones that want it
  /// clear.
  struct Wish {
    Vector matters;
    Vector clear;
    std::size_t offset;
  };

  /// Counts how often each of so many neighbouring bits is as the pin should have been.
  template <std::size_t count>
  static void add_agreement(std::span<const Wish> wishes, const std::uint8_t* inputs,
                            std::int32_t* credits) {
    std::array<Vector, count> sums;
    for (Vector& sum : sums) sum = Vector{};
    for (const Wish& wish : wishes) {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < count; ++i)
        sums[i] += Lanes::count((Bits::read(inputs + wish.offset + i * stride) ^ wish.clear) &
                                wish.matters);
    }
    for (std::size_t i = 0; i < count; ++i)
      credits[i] += static_cast<std::int32_t>(Bits::sum_of(sums[i]));
  }

  /// Here a vector holds one bit of many lessons, so no lane is idle whatever the block's size.
  static void review(const SlidingReview& job) {
    using Table = LaneTable<Lanes, limits::max_fan_in, stride>;
    std::array<Wish, std::size_t{Slide::max_side} * Slide::max_side> room;
    const std::span wishes = std::span(room).first(job.slide.positions());
    for (std::size_t at = 0; at < stride; at += sizeof(Vector)) {
      for (unsigned position = 0; position < wishes.size(); ++position) {
        const std::size_t offset = job.slide.offset(position) * stride;
        const Vector if_clear = Table::output(job.held[0], job.inputs + at + offset);
        wishes[position] = {if_clear ^ Table::output(job.held[1], job.inputs + at + offset),
                            if_clear ^ Bits::read(job.lowered + at), offset};
      }
      std::int32_t* credits = job.credits.data();
      for (std::size_t line = 0; line < job.credits.size() / job.patch_columns; ++line) {
        const std::size_t first = job.corner + line / job.patch_rows * job.slide.plane_bits() +
                                  line % job.patch_rows * job.slide.width;
        const std::uint8_t* const inputs = job.inputs + at + first * stride;
        std::size_t x = 0;
        for (; x + 3 <= job.patch_columns; x += 3)
          add_agreement<3>(wishes, inputs + x * stride, credits + x);
        for (; x < job.patch_columns; ++x)
          add_agreement<1>(wishes, inputs + x * stride, credits + x);
        credits += job.patch_columns;
      }
    }
  }
};

}  // namespace polycirc::detail
