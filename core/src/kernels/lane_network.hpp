#pragma once

// The table network's inner loops, written once for every kernel. See lane_bits.hpp for `Lanes`.

#include "kernels/lane_bits.hpp"
#include "kernels/lane_credits.hpp"
#include "kernels/lane_inputs.hpp"
#include "kernels/lane_sliding.hpp"
#include "kernels/lane_table.hpp"
#include "kernels/lane_weights.hpp"

namespace polycirc::detail {

template <class Lanes>
struct LaneNetwork {
  using Bits = LaneBits<Lanes>;
  using Element = typename Bits::Element;
  using Vector = typename Bits::Vector;
  using Tile = typename Bits::Tile;
  static_assert(sizeof(Vector) <= sizeof(Slice));
  static constexpr std::size_t max_score_bits = std::bit_width(limits::tables);
  static_assert(max_score_bits < Bits::element_bits);

  /// Gives the outputs of one class's tables.
  template <unsigned fan_in>
  struct TableSource {
    const SlicedTable* tables;
    const std::uint8_t* inputs;

    Vector operator()(std::size_t index) const {
      return LaneTable<Lanes, fan_in, sizeof(Vector)>::output(tables[index], inputs);
    }
  };

  template <unsigned fan_in = limits::max_fan_in>
  static void count_votes(const SlicedNetwork& network, std::span<const SlicedTable> tables,
                          std::span<Vector> score) {
    if constexpr (fan_in > limits::min_fan_in) {
      if (network.fan_in < fan_in) return count_votes<fan_in - 1>(network, tables, score);
    }
    for (Vector& plane : score) plane = Vector{};
    for (unsigned position = 0; position < network.slide.positions(); ++position) {
      const std::uint8_t* const inputs = Bits::input(network, network.slide.offset(position));
      Bits::count(tables.size(), TableSource<fan_in>{tables.data(), inputs}, score);
    }
  }

  /// Turns bit planes back into `count` numbers of `width` bits a row. It overwrites them.
  static void unslice(Tile& planes, std::size_t count, unsigned width, std::size_t rows,
                      std::uint32_t* out, std::size_t stride) {
    Bits::transpose_tile(planes);
    const Element mask = (Element{1} << width) - 1;
    for (std::size_t row = 0; row < rows; ++row) {
      auto numbers = load<Element>(Bits::element_of(planes, row));
      for (std::size_t i = 0; i < count; ++i, numbers >>= width) {
        out[row * stride + i] = static_cast<std::uint32_t>(numbers & mask);
      }
    }
  }

  static void score_block(const SlicedNetwork& network, const Scoring& block) {
    LaneInputs<Lanes>::slice(network, block);
    if (!network.entries.empty()) return LaneWeights<Lanes>::score_block(network, block);
    const unsigned width = network.score_bits;
    const std::size_t classes = network.first_tables.size() - 1;
    Tile scores{};  // of as many classes as fit, so that one transposition serves them all
    std::size_t waiting = 0;
    std::array<Vector, max_score_bits> best;
    std::fill_n(best.begin(), width, Vector{});
    Tile winner;
    if (block.winners != nullptr) winner = {};

    for (std::size_t c = 0; c < classes; ++c) {
      const std::span<Vector> score(&scores[waiting * width], width);
      const std::uint32_t first = network.first_tables[c];
      count_votes(network, network.tables.subspan(first, network.first_tables[c + 1] - first),
                  score);
      if (block.winners != nullptr) {
        Vector leads{};  // strictly, so that the lowest class keeps a tie
        for (std::size_t p = 0; p < width; ++p) leads ^= (leads ^ score[p]) & (score[p] ^ best[p]);
        for (std::size_t p = 0; p < width; ++p) best[p] ^= (best[p] ^ score[p]) & leads;
        for (std::size_t p = 0; (c >> p) != 0; ++p) {
          winner[p] = ((c >> p) & 1U) != 0 ? winner[p] | leads : winner[p] & ~leads;
        }
      }
      if (block.scores == nullptr) continue;
      if ((++waiting + 1) * width > Bits::element_bits || c + 1 == classes) {
        unslice(scores, waiting, width, block.row_count, block.scores + (c + 1 - waiting), classes);
        waiting = 0;
      }
    }
    if (block.winners != nullptr)
      unslice(winner, 1, std::bit_width(limits::classes), block.row_count, block.winners, 1);
  }

  static void score(const SlicedNetwork& network, const Scoring& job) {
    for (std::size_t row = 0; row < job.row_count; row += Bits::vector_bits) {
      Scoring block = job;
      block.rows += row * job.row_bytes;
      block.row_count = std::min(Bits::vector_bits, job.row_count - row);
      if (job.winners != nullptr) block.winners += row;
      if (job.scores != nullptr) block.scores += row * (network.first_tables.size() - 1);
      score_block(network, block);
    }
  }
};

template <class Lanes>
constexpr KernelFunctions make_kernel_functions(std::string_view name) {
  return {.name = name,
          .popcount = LaneBits<Lanes>::popcount,
          .bit_and = LaneBits<Lanes>::template combine<false>,
          .bit_xor = LaneBits<Lanes>::template combine<true>,
          .transpose = LaneBits<Lanes>::transpose,
          .count_columns = LaneBits<Lanes>::count_columns,
          .pack = LaneBits<Lanes>::pack,
          .score = LaneNetwork<Lanes>::score,
          .add_credits = LaneCredits<Lanes>::add,
          .teach_sliding = LaneSliding<Lanes>::teach,
          .review_sliding = LaneSliding<Lanes>::review};
}

}  // namespace polycirc::detail
