#include "polycirc/models/sliding.hpp"

#include <array>
#include <bit>

#include "bytes.hpp"
#include "polycirc/learn/vote_losses.hpp"
#include "polycirc/limits.hpp"
#include "polycirc/require.hpp"

namespace polycirc {
namespace {

/// Four columns of a block, or as many as there are before the end.
std::uint32_t four_columns(std::span<const std::uint8_t> stacked, std::size_t first) {
  if (first + 4 <= stacked.size()) return detail::load<std::uint32_t>(&stacked[first]);
  std::uint32_t word = 0;
  for (std::size_t at = stacked.size(); at-- > first;) word = word << 8 | stacked[at];
  return word;
}

/// A table's entry at each bit of its pins' words.
std::uint32_t look_up_words(std::uint64_t entries, std::span<const std::uint32_t> pins) {
  // Every function of the first two pins, by its truth table.
  std::array<std::uint32_t, 16> functions;
  functions[0] = 0;
  for (unsigned address = 0, made = 1; address < 4; ++address, made *= 2) {
    const std::uint32_t here =
        (address % 2 != 0 ? pins[0] : ~pins[0]) & (address / 2 != 0 ? pins[1] : ~pins[1]);
    for (unsigned i = 0; i < made; ++i) functions[made + i] = functions[i] | here;
  }
  std::array<std::uint32_t, 16> left;
  std::size_t count = std::size_t{1} << (pins.size() - 2);
  for (std::size_t i = 0; i < count; ++i, entries >>= 4) left[i] = functions[entries & 15];
  for (const std::uint32_t pin : pins.subspan(2)) {
    count /= 2;
    for (std::size_t i = 0; i < count; ++i)
      left[i] = left[2 * i] ^ ((left[2 * i] ^ left[2 * i + 1]) & pin);
  }
  return left[0];
}

}  // namespace

void stack_rows(const Slide& slide, std::span<std::uint8_t> bits) {
  const std::size_t width = slide.width;
  for (std::size_t line = bits.size() - width; line > 0; line -= width) {
    std::uint8_t* __restrict const above = &bits[line - width];
    const std::uint8_t* __restrict const below = &bits[line];
    for (std::size_t x = 0; x < width; ++x)
      above[x] = static_cast<std::uint8_t>(above[x] + 2 * below[x]);
  }
}

std::uint32_t classify_stacked(const TableNetwork& network, std::span<const std::uint8_t> stacked,
                               std::span<std::uint32_t> scores) {
  require(stacked.size() == network.input_bits() && scores.size() == network.class_count());
  const std::uint64_t block = network.slide().block_mask();
  std::array<std::uint32_t, limits::max_fan_in> words = {};
  const std::span pins = std::span(words).first(network.fan_in());
  for (std::uint32_t c = 0, table = 0; c < scores.size(); ++c) {
    scores[c] = 0;
    for (const std::uint32_t end = network.first_table(c + 1); table < end; ++table) {
      for (unsigned x = 0; x < network.slide().columns; x += 4) {
        for (unsigned k = 0; k < pins.size(); ++k)
          pins[k] = four_columns(stacked, network.pin(table, k) + x);
        scores[c] += static_cast<std::uint32_t>(
            std::popcount(look_up_words(network.truth_table(table), pins) &
                          static_cast<std::uint32_t>(block >> (8 * x))));
      }
    }
  }
  return winner(scores);
}

std::uint32_t classify_in_place(const TableNetwork& network, std::span<std::uint8_t> bits,
                                std::span<std::uint32_t> scores) {
  if (!network.slide().slides()) return *network.classify(bits, scores);
  stack_rows(network.slide(), bits);
  return classify_stacked(network, bits, scores);
}

std::uint64_t addresses_met(const TableNetwork& network, std::uint32_t table,
                            std::span<const std::uint8_t> bits) {
  std::array<const std::uint8_t*, limits::max_fan_in> pins = {};
  for (unsigned k = 0; k < network.fan_in(); ++k) pins[k] = &bits[network.pin(table, k)];
  const Slide& slide = network.slide();
  std::uint64_t met = 0;
  for (unsigned position = 0; position < slide.positions(); ++position) {
    const std::uint32_t offset = slide.offset(position);
    unsigned address = 0;
    for (unsigned k = network.fan_in(); k-- > 0;) address = 2 * address + (pins[k][offset] & 1U);
    met |= std::uint64_t{1} << address;
  }
  return met;
}

}  // namespace polycirc
