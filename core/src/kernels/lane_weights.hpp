#pragma once

// The scores of wide tables, written once for every kernel. See lane_bits.hpp for `Lanes`. The
// innermost loops run over rows, and are left for the compiler to vectorise.

#include "kernels/lane_bits.hpp"

namespace polycirc::detail {

template <class Lanes>
struct LaneWeights {
  using Bits = LaneBits<Lanes>;
  using Element = typename Bits::Element;
  template <class T>
  using ForRows = std::array<T, Bits::vector_bits>;
  static constexpr unsigned phases = WeightLayout::usual_phases;

  /// For each row, the addresses of these tables side by side.
  static void spell(const SlicedNetwork& network, std::span<const SlicedTable> tables,
                    std::size_t rows, ForRows<Element>& addresses) {
    typename Bits::Tile planes{};
    std::size_t plane = 0;
    for (const SlicedTable& table : tables) {
      for (unsigned k = 0; k < network.fan_in; ++k)
        planes[plane++] = Bits::read(Bits::input(network, table.pins[k]));
    }
    Bits::transpose_tile(planes);
    for (std::size_t row = 0; row < rows; ++row)
      addresses[row] = load<Element>(Bits::element_of(planes, row));
  }

  /// Adds one word of the entries that they select to its classes' totals.
  template <class Word>
  static void add_word(const SlicedNetwork& network, std::size_t first, std::size_t count,
                       std::uint32_t word, std::size_t rows, const ForRows<Element>& addresses) {
    const WeightLayout layout = network.layout;
    const std::uint32_t mask = layout.phase_mask(phases);
    const std::size_t entry_bytes = layout.entry_bytes();
    const unsigned fan_in = network.fan_in;
    std::array<ForRows<std::uint32_t>, phases> sums{};
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint8_t* const table =
          &network.entries[((first + i) << fan_in) * entry_bytes + sizeof(std::uint32_t) * word];
      ForRows<std::uint32_t> words;
      for (std::size_t row = 0; row < rows; ++row) {
        words[row] =
            static_cast<std::uint32_t>((addresses[row] >> (i * fan_in)) & ((1U << fan_in) - 1)) *
            static_cast<std::uint32_t>(entry_bytes);
      }
      for (std::size_t row = 0; row < rows; ++row) words[row] = load<Word>(table + words[row]);
      for (std::size_t row = 0; row < rows; ++row) {
        for (unsigned p = 0; p < phases; ++p)
          sums[p][row] += (words[row] >> (p * layout.weight_bits)) & mask;
      }
    }
    const std::uint32_t sum_mask = layout.sum_mask(phases);
    for (unsigned lane = 0; lane < layout.lanes_of(word); ++lane) {
      std::uint32_t* const totals = &network.totals[(word * layout.lanes() + lane) * rows];
      const unsigned shift = lane / phases * phases * layout.weight_bits;
      for (std::size_t row = 0; row < rows; ++row)
        totals[row] += (sums[lane % phases][row] >> shift) & sum_mask;
    }
  }

  /// The inputs have been sliced.
  static void score_block(const SlicedNetwork& network, const Scoring& block) {
    const WeightLayout layout = network.layout;
    const std::size_t rows = block.row_count;
    const std::size_t group =
        std::min<std::size_t>(Bits::element_bits / network.fan_in, layout.capacity(phases));
    std::fill_n(network.totals.begin(), layout.classes * rows, 0);
    ForRows<Element> addresses;
    for (std::size_t first = 0; first < network.tables.size(); first += group) {
      const std::size_t count = std::min(group, network.tables.size() - first);
      spell(network, network.tables.subspan(first, count), rows, addresses);
      const auto add = layout.entry_bytes() == 1   ? add_word<std::uint8_t>
                       : layout.entry_bytes() == 2 ? add_word<std::uint16_t>
                                                   : add_word<std::uint32_t>;
      for (std::uint32_t word = 0; word < layout.words(); ++word)
        add(network, first, count, word, rows, addresses);
    }
    for (std::size_t row = 0; row < rows; ++row) {
      const std::span<std::uint32_t> scores =
          block.scores == nullptr ? network.totals.last(layout.classes)
                                  : std::span(block.scores + row * layout.classes, layout.classes);
      for (std::size_t c = 0; c < scores.size(); ++c) scores[c] = network.totals[c * rows + row];
      if (block.winners != nullptr) block.winners[row] = winner(scores);
    }
  }
};

}  // namespace polycirc::detail
