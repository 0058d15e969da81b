#include "polycirc/models/table_network.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <type_traits>

#include "bytes.hpp"
#include "polycirc/learn/vote_losses.hpp"
#include "polycirc/limits.hpp"
#include "polycirc/require.hpp"

namespace polycirc {
namespace {

using detail::element;
using detail::with_unsigned;

/// The number that some pins spell, by Horner's rule: two loads and a shifted add for each. It is
/// unrolled by hand, since firmware is built for size and this is where it spends its time.
template <class Index, unsigned first, unsigned end>
[[gnu::always_inline]] inline unsigned spell(const std::uint8_t* pins, const std::uint8_t* input) {
  if constexpr (first >= end) {
    return 0;
  } else {
    return input[element<Index>(pins, first)] + 2 * spell<Index, first + 1, end>(pins, input);
  }
}

/// Calls `job(Index{}, fan_in)` with the type of a pin, and the fan-in as a constant.
template <class Job>
[[gnu::always_inline]] inline auto with_shape(const TableNetwork::Parts& parts, Job job) {
  static_assert(limits::min_fan_in == 2 && limits::max_fan_in == 6);
  return with_unsigned(parts.pins.width_bytes(), [&](auto index) {
    if (parts.fan_in == 6) return job(index, std::integral_constant<unsigned, 6>());
    if (parts.fan_in == 5) return job(index, std::integral_constant<unsigned, 5>());
    if (parts.fan_in == 4) return job(index, std::integral_constant<unsigned, 4>());
    if (parts.fan_in == 3) return job(index, std::integral_constant<unsigned, 3>());
    return job(index, std::integral_constant<unsigned, 2>());
  });
}

// The inner loops are kept out of line, so that each has every register to itself.

/// Of one class, which is never empty.
template <class Index, unsigned fan_in>
[[gnu::noinline]] std::uint32_t count_votes(const std::uint8_t* pins, const std::uint8_t* entries,
                                            const std::uint8_t* end, const std::uint8_t* input) {
  std::uint32_t votes = 0;
  do {
    // The byte and the bit within it are spelt apart, which saves splitting an address.
    const unsigned eight = entries[spell<Index, 3, fan_in>(pins, input)];
    votes += (eight >> spell<Index, 0, std::min(3U, fan_in)>(pins, input)) & 1U;
    pins += fan_in * sizeof(Index);
    entries += TableNetwork::table_bytes(fan_in);
  } while (entries != end);
  return votes;
}

void add_votes(const TableNetwork::Parts& parts, const std::uint8_t* input, std::uint32_t* scores) {
  const std::size_t pin_bytes = std::size_t{parts.fan_in} * parts.pins.width_bytes();
  const std::size_t table_bytes = TableNetwork::table_bytes(parts.fan_in);
  const auto* pins = static_cast<const std::uint8_t*>(parts.pins.data());
  const std::uint8_t* entries = parts.entries.data();
  for (std::size_t c = 0, first = 0; c < parts.class_ends.size(); ++c) {
    const std::size_t tables = parts.class_ends[c] - first;
    const std::uint8_t* const end = entries + tables * table_bytes;
    scores[c] = with_shape(parts, [&]<class Index>(Index, auto fan_in) {
      return count_votes<Index, decltype(fan_in)::value>(pins, entries, end, input);
    });
    first += tables;
    pins += tables * pin_bytes;
    entries = end;
  }
}

/// Writes the entry that each table of a group selects, counted from the group's first.
template <class Index, unsigned fan_in>
[[gnu::noinline]] void select_entries(const std::uint8_t* pins, const std::uint8_t* input,
                                      std::uint16_t* entry, const std::uint16_t* end) {
  unsigned first = 0;
  do {
    *entry = static_cast<std::uint16_t>(first + spell<Index, 0, fan_in>(pins, input));
    first += 1U << fan_in;
    pins += fan_in * sizeof(Index);
  } while (++entry != end);
}

using Phases = std::array<std::uint32_t, WeightLayout::usual_phases>;

/// Of one word of each entry.
template <class Word>
[[gnu::noinline]] Phases add_words(const std::uint8_t* words,
                                   std::span<const std::uint16_t> entries, std::size_t entry_bytes,
                                   std::uint32_t mask, unsigned width) {
  Phases sums{};
  auto entry = entries.begin();
  do {
    std::uint32_t word = element<Word>(words + *entry * entry_bytes, 0);
#pragma GCC unroll 4
    for (std::uint32_t& sum : sums) {
      sum += word & mask;
      word >>= width;
    }
  } while (++entry != entries.end());
  return sums;
}

/// Adds up wide tables a group at a time.
void add_weights(const TableNetwork& network, const std::uint8_t* input, std::uint32_t* scores) {
  const WeightLayout layout = network.layout();
  const unsigned width = layout.weight_bits;
  const unsigned fan_in = network.fan_in();
  const std::uint32_t mask = layout.phase_mask(WeightLayout::usual_phases);
  const std::uint32_t sum_mask = layout.sum_mask(WeightLayout::usual_phases);
  const std::size_t entry_bytes = layout.entry_bytes();
  const auto* pins = static_cast<const std::uint8_t*>(network.parts().pins.data());
  std::array<std::uint16_t, 16> selected;  // entries, counted from the group's first
  const std::size_t group =
      std::min<std::size_t>(selected.size(), layout.capacity(WeightLayout::usual_phases));
  std::fill_n(scores, layout.classes, 0);

  for (std::size_t first = 0, tables = network.table_count(); first < tables; first += group) {
    const std::span entries = std::span(selected).first(std::min(group, tables - first));
    with_shape(network.parts(), [&]<class Index>(Index, auto constant) {
      select_entries<Index, decltype(constant)::value>(pins, input, entries.data(),
                                                       entries.data() + entries.size());
    });
    pins += entries.size() * fan_in * network.parts().pins.width_bytes();
    const std::uint8_t* words = &network.parts().entries[(first << fan_in) * entry_bytes];
    for (std::uint32_t c = 0; c < layout.classes; words += 4) {
      const Phases sums = with_unsigned(static_cast<unsigned>(entry_bytes), [&]<class Word>(Word) {
        return add_words<Word>(words, entries, entry_bytes, mask, width);
      });
      const std::uint32_t end = std::min<std::uint32_t>(c + layout.lanes(), layout.classes);
      for (unsigned shift = 0; c < end; shift += WeightLayout::usual_phases * width) {
#pragma GCC unroll 4
        for (const std::uint32_t sum : sums) {
          if (c < end) scores[c++] += (sum >> shift) & sum_mask;
        }
      }
    }
  }
}

void add_sliding_votes(const TableNetwork& network, InputBits input, std::uint32_t* scores) {
  for (std::uint32_t c = 0; c < network.class_count(); ++c) {
    scores[c] = 0;
    for (std::uint32_t table = network.first_table(c); table < network.first_table(c + 1);
         ++table) {
      for (unsigned position = 0; position < network.slide().positions(); ++position) {
        const unsigned address =
            network.address(table, input.subspan(network.slide().offset(position)));
        scores[c] += static_cast<std::uint32_t>(network.truth_table(table) >> address) & 1U;
      }
    }
  }
}

Status check_slide(const TableNetwork& network) {
  const Slide& slide = network.slide();
  if (!slide.slides()) return slide == Slide{} ? Status::ok : Status::invalid_argument;
  if (network.is_wide() || network.class_count() < 2 || slide.positions() == 0 ||
      slide.height == 0 || std::max(slide.columns, slide.rows) > Slide::max_side ||
      network.input_bits() % slide.plane_bits() != 0)
    return Status::invalid_argument;
  const IndexSpan& pins = network.parts().pins;
  for (std::size_t i = 0; i < pins.size(); ++i) {
    if (!slide.has_room_at(pins[i])) return Status::invalid_argument;
  }
  return network.highest_score() > limits::tables ? Status::past_limit : Status::ok;
}

/// Where a weight starts among the bits of the entries. A plain table of four has a whole byte.
std::size_t first_bit_of(const TableNetwork& network, std::size_t index) {
  if (!network.is_wide()) return network.fan_in() == 2 ? index / 4 * 8 + index % 4 : index;
  const WeightLayout layout = network.layout();
  return index / layout.classes * 8 * layout.entry_bytes() +
         layout.first_bit(static_cast<std::uint32_t>(index % layout.classes));
}

}  // namespace

std::uint32_t IndexSpan::operator[](std::size_t index) const {
  return with_unsigned(width_bytes_,
                       [&]<class T>(T) -> std::uint32_t { return element<T>(data_, index); });
}

Result<TableNetwork> TableNetwork::create(const Parts& parts) {
  if (parts.fan_in < limits::min_fan_in || parts.class_ends.size() == 0) {
    return Status::invalid_argument;
  }
  if (parts.fan_in > limits::max_fan_in || parts.input_bits > limits::input_bits ||
      parts.class_ends.size() > limits::classes || parts.weight_bits > limits::max_weight_bits) {
    return Status::past_limit;
  }
  const TableNetwork network(parts);
  const std::uint32_t tables = network.table_count();
  for (std::uint32_t c = 0; c < network.class_count(); ++c) {
    if (parts.class_ends[c] <= network.first_table(c) ||
        (network.is_wide() && parts.class_ends[c] != tables))
      return Status::invalid_argument;
  }
  const WeightLayout layout = network.layout();
  if (tables > limits::tables || tables * layout.highest_weight() > limits::tables ||
      std::uint64_t{network.entry_count()} * layout.classes > limits::weights)
    return Status::past_limit;
  if (parts.pins.size() != std::size_t{tables} * parts.fan_in ||
      parts.entries.size() != (network.is_wide()
                                   ? std::size_t{network.entry_count()} * layout.entry_bytes()
                                   : tables * table_bytes(parts.fan_in))) {
    return Status::size_mismatch;
  }
  if (network.is_wide() && reinterpret_cast<std::uintptr_t>(parts.entries.data()) % 4 != 0)
    return Status::misaligned;
  for (std::size_t i = 0; i < parts.pins.size(); ++i) {
    if (parts.pins[i] >= parts.input_bits) return Status::invalid_argument;
  }
  const Status status = detail::built_in("sliding_tables") ? check_slide(network) : Status::ok;
  return status == Status::ok ? Result(network) : status;
}

std::uint32_t TableNetwork::first_table(std::uint32_t class_index) const {
  return class_index == 0 || (is_wide() && class_index < class_count())
             ? 0
             : parts_.class_ends[class_index - 1];
}

std::uint32_t TableNetwork::class_size(std::uint32_t class_index) const {
  return parts_.class_ends[class_index] - first_table(class_index);
}

std::uint32_t TableNetwork::largest_class() const {
  std::uint32_t most = 0;
  for (std::uint32_t c = 0; c < class_count(); ++c) most = std::max(most, class_size(c));
  return most;
}

std::uint32_t TableNetwork::highest_score() const {
  return largest_class() * layout().highest_weight() * slide().positions();
}

unsigned TableNetwork::score_bits() const {
  return static_cast<unsigned>(std::bit_width(highest_score()));
}

unsigned TableNetwork::class_bits() const {
  return static_cast<unsigned>(std::bit_width((class_count() - 1) | 1U));
}

std::uint32_t TableNetwork::pin(std::uint32_t table, unsigned k) const {
  return parts_.pins[std::size_t{table} * fan_in() + k];
}

std::uint64_t TableNetwork::truth_table(std::uint32_t table) const {
  require(!is_wide());
  const std::uint8_t* const first = &parts_.entries[table * table_bytes(fan_in())];
  switch (fan_in()) {
    case 2: return *first & 0x0FU;
    case 3: return *first;
    case 4: return detail::load<std::uint16_t>(first);
    case 5: return detail::load<std::uint32_t>(first);
    default: return detail::load<std::uint64_t>(first);
  }
}

std::uint64_t TableNetwork::truth_table(std::uint32_t table, std::uint32_t class_index,
                                        unsigned bit) const {
  std::uint64_t truth = 0;
  for (unsigned address = 1U << fan_in(); address-- > 0;)
    truth = 2 * truth + ((weight(weight_index(table, address, class_index)) >> bit) & 1U);
  return truth;
}

unsigned TableNetwork::weight(std::size_t index) const {
  const std::size_t first = first_bit_of(*this, index);
  const std::size_t last = first + layout().weight_bits - 1;
  const unsigned both = parts_.entries[first / 8] | unsigned{parts_.entries[last / 8]} << 8;
  return (both >> (first % 8)) & layout().highest_weight();
}

void TableNetwork::write_weight(std::span<std::uint8_t> entries, std::size_t index,
                                unsigned weight) const {
  const std::size_t first = first_bit_of(*this, index);
  std::uint8_t* at = &entries[first / 8];
  weight <<= first % 8;
  for (unsigned mask = layout().highest_weight() << (first % 8); mask != 0;
       mask >>= 8, weight >>= 8, ++at)
    *at = static_cast<std::uint8_t>((*at & ~mask) | weight);
}

unsigned TableNetwork::address(std::uint32_t table, InputBits input) const {
  const auto* const pins = static_cast<const std::uint8_t*>(parts_.pins.data());
  return with_unsigned(parts_.pins.width_bytes(), [&]<class Index>(Index) {
    const std::uint8_t* const own = pins + std::size_t{table} * fan_in() * sizeof(Index);
    unsigned spelt = 0;
    for (unsigned k = fan_in(); k-- > 0;) spelt = 2 * spelt + input[element<Index>(own, k)];
    return spelt;
  });
}

Result<std::uint32_t> TableNetwork::classify(InputBits input,
                                             std::span<std::uint32_t> scores) const {
  if (input.size() != input_bits() || scores.size() != class_count()) return Status::size_mismatch;
  return vote(input.data(), scores.data());
}

std::uint32_t TableNetwork::vote(const std::uint8_t* input, std::uint32_t* scores) const {
  if (is_wide()) {
    add_weights(*this, input, scores);
  } else if (slide().slides()) {
    add_sliding_votes(*this, {input, input_bits()}, scores);
  } else if (detail::built_in("plain_tables")) {
    add_votes(parts_, input, scores);
  }
  return winner({scores, class_count()});
}

}  // namespace polycirc
